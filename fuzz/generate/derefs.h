// Builds the deref chain to a place, sharing it with earlier accesses or not.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// A deref that is in scope already serves only if `reuse`.
ValueId DerefVariable(Scene& scene, ir::VariableId variable, bool reuse);
ValueId DerefBelow(Scene& scene, ValueId parent, const Index& index, bool reuse);
ValueId Deref(Scene& scene, const Place& place);

}  // namespace passdiff::fuzz::generate
