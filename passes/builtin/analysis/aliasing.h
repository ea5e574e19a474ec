// Aliasing: whether two derefs can reach the same bytes.
#pragma once

#include "passes/builtin/analysis/places.h"

namespace passdiff::passes::builtin {

// Whether derefs of one type may overlap in any way but leaf on equal leaf.
bool MayOverlapAskew(const Shader& shader, const Function& function, const Places& places,
                     ValueId a, ValueId b);

// Whether it can show in which order a copy moves its leaves.
bool IsOrderObservable(const Shader& shader, const Function& function, const Places& places,
                       ValueId copy);

}  // namespace passdiff::passes::builtin
