// Component derefs as arithmetic, for storage whose vectors cannot be indexed.
#pragma once

#include "passes/builtin/common.h"

namespace passdiff::passes::builtin {

// A bool for each component of a vector: whether the dynamic index of `deref` picks it.
ValueId MatchComponents(Builder& builder, ValueId deref, unsigned width);

// The component of the value `vector` that the last step of `deref` picks.
ValueId ExtractComponent(Builder& builder, ValueId vector, ValueId deref);

}  // namespace passdiff::passes::builtin
