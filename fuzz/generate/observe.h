// Carries values to the results buffer, so that a wrong one shows.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// Has those lanes of a defined value reach the results before its scope ends.
void Observe(Scene& scene, ValueId id, Lanes lanes = kAllLanes);
// For a value that may be undefined, and would then hide all that it is summed with.
void ObserveAlone(Scene& scene, ValueId id, Lanes lanes = kAllLanes);

// Sums the unobserved values from `first` on into four words, which the caller must pass on.
// Nothing if there are none.
ValueId FoldUnobserved(Scene& scene, ValueId first);
// Stores that sum.
void FlushUnobserved(Scene& scene, ValueId first);

}  // namespace passdiff::fuzz::generate
