// Inputs, outputs and system values.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// Whether the stage can have a variable of that mode and type, and has room for it.
bool CanBeVarying(const Scene& scene, Mode mode, TypeId type);

// Gives the variable its location or builtin, and its qualifiers. It may become a member of a
// per-member block, or of an array of them.
void DecorateVarying(Scene& scene, ir::Variable& variable);

// A type that an input or output can have, the palette's if possible.
TypeId VaryingType(Scene& scene, Mode mode);

}  // namespace passdiff::fuzz::generate
