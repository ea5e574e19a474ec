#pragma once

#include <vector>

#include "passes/compiler.h"

namespace passdiff::passes {

// The one list of compilers. A new compiler adds a line to it.
std::vector<Compiler*> LinkedCompilers();

}  // namespace passdiff::passes
