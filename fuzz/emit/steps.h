#pragma once

#include <vector>

#include "ir/case.h"
#include "passes/pass.h"

namespace passdiff::fuzz::emit {

// Parameters that the case leaves out take their defaults. Throws InputError for an unknown pass.
std::vector<passes::Step> StepsOf(const ir::Case& test_case);

}  // namespace passdiff::fuzz::emit
