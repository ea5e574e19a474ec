// Spells out one input of a case, as far as its shader reads it.
#pragma once

#include <set>
#include <string>
#include <utility>

#include "fuzz/emit/c_text.h"
#include "fuzz/emit/nir_declarations.h"
#include "interp/interpreter.h"
#include "ir/inputs.h"

namespace passdiff::fuzz::emit {

using BufferWords = std::set<std::pair<ir::Slot, uint32_t>>;

// Declares `inputs` for the evaluator. It holds `words` too, whether the shader reads them or not.
void WriteNirInputs(const NirDeclarations& declarations, const ir::Inputs& inputs, uint32_t input,
                    const interp::Options& options, BufferWords words, TestBody& out);

// The string literal by which the evaluator knows a buffer, or the push constants.
std::string BufferName(const ir::Slot& slot);

}  // namespace passdiff::fuzz::emit
