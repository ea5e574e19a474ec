// Pointers that no run could use, in code that never runs. A compiler cannot tell that it does not,
// and must survive them and keep the rest of the shader right.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// Accesses through a cast to any type, of any place, an undefined value or a number.
void EmitStrayPointer(Scene& scene);

}  // namespace passdiff::fuzz::generate
