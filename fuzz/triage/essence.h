// What is left of a reduced case's traits once the ways to write the same thing count as one.
#pragma once

#include "fuzz/triage/traits.h"

namespace passdiff::fuzz {

// One bug reduces to many shapes: two accesses may alias through an index, a cast or a binding, and
// a vector is partly written through a mask or a component. Of such alternatives the essence has
// only the first, and it has no trait that merely carries a value, such as arithmetic.
Traits EssenceOf(const Traits& traits);

}  // namespace passdiff::fuzz
