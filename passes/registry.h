// The compilers of this build, and their passes by name.
#pragma once

#include <span>
#include <string_view>

#include "passes/compiler.h"

namespace passdiff::passes {

std::span<Compiler* const> Compilers();

// Null if this build has none of that name.
Compiler* FindCompiler(std::string_view name);
Compiler& CompilerOf(const Pass& pass);

// Throws InputError, with the nearest name, if there is no such pass.
const Pass& PassNamed(std::string_view name);

}  // namespace passdiff::passes
