// Deref paths: where each deref of a function points.
#pragma once

#include <cstdint>
#include <vector>

#include "passes/builtin/common.h"

namespace passdiff::passes::builtin {

// An instruction that is no deref has the default place.
struct Place {
  // Nothing if the chain starts at a parameter, a phi, a descriptor or a loaded pointer.
  VariableId variable;
  // Where it starts in the variable's initializer, as far as constant steps decide that.
  uint32_t first_scalar = 0;
  uint32_t wildcard_count = 1;  // The places that its wildcards stand for. It saturates.
  uint8_t depth = 0;            // The steps below the variable.
  bool live = false;            // It leads to something that is not a deref.

  // What the chain holds. After a reinterpretation, only `variable` is exact.
  bool reinterpreted = false;  // A cast, or pointer-as-array.
  bool wildcard = false;
  bool dynamic = false;        // An index that is not a constant.
  bool out_of_bounds = false;  // A constant index past the end.
};
using Places = IdVector<ValueId, Place>;

Places FindPlaces(const Shader& shader, const Function& function);

// The vector that `deref` picks a component of, or else `deref`.
ValueId WithoutComponent(const Shader& shader, const Function& function, ValueId deref);

// Stands for a wildcard or a dynamic index.
inline constexpr uint32_t kAnyIndex = UINT32_MAX;

// The member or element that one step picks. An access past the end is undefined, so such an index
// may pick anything: it picks the last element.
uint32_t IndexOfStep(const Shader& shader, const Function& function, ValueId step);

}  // namespace passdiff::passes::builtin
