// The constant indices of a NIR intrinsic, which hold what the IR calls attributes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "fuzz/emit/nir_declarations.h"

namespace passdiff::fuzz::emit {

// The name after `nir_intrinsic_set_`, and an expression for the value.
using NirIndices = std::vector<std::pair<std::string, std::string>>;

NirIndices IndicesOf(const NirDeclarations& declarations, const ir::Instruction& in);

}  // namespace passdiff::fuzz::emit
