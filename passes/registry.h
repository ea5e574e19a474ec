// The compilers of this build, and their passes by name.
#pragma once

#include <span>
#include <string_view>

#include "passes/compiler.h"

namespace passdiff::passes {

std::span<Compiler* const> Compilers();

// Adds a compiler that is not shipped, such as a test's, before anything lists the compilers. It
// must outlive their use. Adding it again does nothing; another of the same name is an InputError.
void AddCompiler(Compiler& compiler);

// Null if this build has none of that name.
Compiler* FindCompiler(std::string_view name);
Compiler& CompilerOf(const Pass& pass);

// Throws InputError, with the nearest name, if there is no such pass.
const Pass& PassNamed(std::string_view name);

}  // namespace passdiff::passes
