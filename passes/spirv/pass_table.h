// The passes of spirv-opt.
#pragma once

#include <span>
#include <string>

#include "passes/pass.h"

namespace passdiff::passes::spirv {

std::span<const Pass> PassTable();

// As spirv-opt takes it: `--scalar-replacement=100`, `-O`.
std::string FlagOf(const Step& step);

}  // namespace passdiff::passes::spirv
