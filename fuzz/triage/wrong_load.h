// Where in a miscompiled shader the wrong value first shows.
#pragma once

#include <string>

#include "interp/interpreter.h"
#include "ir/case.h"

namespace passdiff::fuzz {

// Names the first load that the wrong observation depends on and that the pass has changed or
// removed, and the store that it should have read. Empty if no access is to blame.
std::string DescribeWrongLoad(const ir::Shader& before, const ir::Shader& after,
                              const ir::Inputs& inputs, const interp::Mismatch& mismatch,
                              const interp::Options& options);

}  // namespace passdiff::fuzz
