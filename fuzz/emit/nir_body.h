// Writes the nir_builder calls that build a function, one for each instruction.
#pragma once

#include "fuzz/emit/c_text.h"
#include "fuzz/emit/nir_declarations.h"

namespace passdiff::fuzz::emit {

void WriteNirBody(const NirDeclarations& declarations, ir::FunctionId function, TestBody& out);

}  // namespace passdiff::fuzz::emit
