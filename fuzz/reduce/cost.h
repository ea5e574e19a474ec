// How hard a case is to read. Every step of a reduction lowers the cost, so reduction ends, and
// cases with one cause tend to end alike.
#pragma once

#include <compare>
#include <cstdint>

#include "ir/case.h"

namespace passdiff::fuzz {

// The fields are compared in order.
struct Cost {
  uint64_t passes = 0;
  uint64_t inputs = 0;
  uint64_t structure = 0;     // Functions, calls and loops: it is worth more code to lose one.
  uint64_t instructions = 0;  // Weighted by how unusual each is.
  uint64_t variables = 0;
  uint64_t types = 0;
  uint64_t details = 0;  // Modes, qualifiers, masks, seeds and the passes' arguments.
  uint64_t numbers = 0;  // Constants, initializers and input words.

  auto operator<=>(const Cost&) const = default;
};

Cost CostOf(const ir::Case& test_case);

// Lower for small numbers, and then for those with few bits set, such as 1.0.
uint64_t CostOfNumber(uint64_t number);

}  // namespace passdiff::fuzz
