// A case in forms that SPIRV-Tools' developers can use without passdiff. Each function throws
// InputError if SPIR-V cannot express the shader or the case's own module is invalid, and in a
// build without Mesa.
#pragma once

#include <span>
#include <string>

#include "ir/case.h"
#include "passes/pass.h"

namespace passdiff::passes::spirv {

struct Reproducer {
  std::string binary;
  std::string assembly;
  std::string options;  // For spirv-opt: those that run the steps of spirv-opt among `steps`.
};

// The module is the one that spirv-opt gets when passdiff checks the case.
Reproducer MakeReproducer(const ir::Case& test_case, std::span<const Step> steps);

// A test for `test/opt/` of the last step, on the module that the steps before it leave. All the
// steps must be spirv-opt's.
std::string MakeOptTest(const ir::Case& test_case, std::span<const Step> steps);

}  // namespace passdiff::passes::spirv
