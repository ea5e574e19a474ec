// Breaking a copy into smaller ones.
#pragma once

#include <cstdint>
#include <functional>

#include "passes/builtin/analysis/places.h"

namespace passdiff::passes::builtin {

// What one side of a copy asks for at one level of its type. The larger wish of the two wins.
enum class Descent : uint8_t {
  kStop,
  kWildcard,  // Go to each member, or to all elements at once.
  kUnroll,    // Go to each member or element.
};
using DescentPolicy = std::function<Descent(VariableId variable, unsigned depth, TypeId type)>;

// Gets the two derefs, in the new body, of each smaller copy.
using CopyPart = std::function<void(ValueId destination, ValueId source)>;

// Breaks up a copy of the old body, which `places` describes.
void SplitCopy(Rewriter& rewriter, const Places& places, ValueId copy, const DescentPolicy& policy,
               const CopyPart& part);
// Goes all the way, to each scalar or vector in order.
void UnrollCopy(Rewriter& rewriter, const Places& places, ValueId copy, const CopyPart& part);
// Emits a load and a store for each of those.
void LowerCopy(Rewriter& rewriter, const Places& places, ValueId copy);

}  // namespace passdiff::passes::builtin
