// Runs of accesses that memory optimisations look for. Other statements cut in now and then, and
// since they favour recent places, they often spoil the pattern in a way that a pass must notice.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// An array copied element by element.
void EmitElementCopy(Scene& scene);
// Stores to the parts of one vector.
void EmitPartialStores(Scene& scene);
// Two accesses to one place, of which one may be needless.
void EmitRedundantPair(Scene& scene);

}  // namespace passdiff::fuzz::generate
