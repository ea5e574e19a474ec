// The example compiler. A program that wants it passes it to passes::AddCompiler.
#pragma once

#include "passes/compiler.h"

namespace passdiff::example {

// Has `example:forward_stores`, which miscompiles, and `example:forward_whole_stores`.
passes::Compiler& ExampleCompiler();

}  // namespace passdiff::example
