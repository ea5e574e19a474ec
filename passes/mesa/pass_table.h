// Mesa's passes, and the orders in which drivers run them.
#pragma once

#include <span>

#include "passes/compiler.h"

namespace passdiff::passes::mesa {

std::span<const Pass> Passes();
std::span<const NamedPipeline> Pipelines();

}  // namespace passdiff::passes::mesa
