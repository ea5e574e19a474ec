// Takes one trait out of a case, to learn whether its failure needs that trait.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ir/case.h"

namespace passdiff::fuzz {

// The case without the instructions and variables that have the trait. Their values become the
// constants that they were on `input`. The result may not verify.
ir::Case Ablate(const ir::Case& test_case, uint32_t input, uint64_t fuel, size_t trait);

}  // namespace passdiff::fuzz
