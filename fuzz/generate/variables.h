// Declares variables, and keeps the set of roots that accesses choose from.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// The input that steers the shader, and the buffer that it reports to.
void DeclareInterface(Scene& scene);

// A mode that the stage has, mostly one that the passes work on.
Mode RandomMode(Scene& scene, bool writable);
// Declares a variable that is no root. A local belongs to the current function.
ir::VariableId Declare(Scene& scene, Mode mode, TypeId type);
// Declares a variable with `type` as its own or as a part, and makes it a root. A mode that cannot
// hold the type gives way to one that can, and is writable if it was.
unsigned AddVariable(Scene& scene, Mode mode, TypeId type);
// A private that only the current function uses, to keep a value from one call to the next.
unsigned AddStaticLocal(Scene& scene);

// Retires the oldest roots, so that the next statement finds free slots for all that it adds.
void MakeRoomForRoots(Scene& scene);
unsigned AddRoot(Scene& scene, Root root);

}  // namespace passdiff::fuzz::generate
