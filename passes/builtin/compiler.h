#pragma once

#include "passes/compiler.h"

namespace passdiff::passes::builtin {

// passdiff's own passes, as `builtin:NAME`.
Compiler& BuiltinCompiler();

}  // namespace passdiff::passes::builtin
