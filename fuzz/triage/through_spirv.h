// Whether an application could meet a failure: such bugs are fixed first.
#pragma once

#include <string>

#include "ir/case.h"
#include "passes/pass.h"

namespace passdiff::fuzz {

// Writes the case's shader as SPIR-V, reads it as a driver does, and checks each driver's pipeline
// on that, in child processes. One line a driver, which says whether `guilty` fails there too.
// Empty if the pass's compiler has no drivers, or the build no SPIR-V.
std::string DescribeThroughSpirv(const ir::Case& test_case, const passes::Pass& guilty);

}  // namespace passdiff::fuzz
