// Functions, and calls to them. A callee is written at its first call, when what it finds defined
// is known.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// Makes room in the shader for the functions that the plan wants, in a random order.
void DeclareFunctions(Scene& scene);
// Writes the entry point, and so all the others.
void WriteEntryPoint(Scene& scene);

void EmitCall(Scene& scene);

}  // namespace passdiff::fuzz::generate
