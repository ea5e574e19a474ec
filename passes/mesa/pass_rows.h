// The rows of Mesa's table of passes. pass_table.cc adds the parameter that all of them have.
#pragma once

#include <string_view>
#include <vector>

#include "passes/pass.h"

namespace passdiff::passes::mesa {

// Callers that repeat many of the passes until none reports progress.
inline constexpr std::string_view kGlLoop = "gl_nir_linker.c: gl_nir_opts";
inline constexpr std::string_view kLavapipeLoop = "lvp_pipeline.c: optimize";

std::vector<Pass> VariablePasses();
std::vector<Pass> InstructionPasses();

}  // namespace passdiff::passes::mesa
