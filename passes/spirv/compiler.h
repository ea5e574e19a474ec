// spirv-opt as a compiler under test.
#pragma once

#include "passes/compiler.h"

namespace passdiff::passes::spirv {

Compiler& SpirvCompiler();

}  // namespace passdiff::passes::spirv
