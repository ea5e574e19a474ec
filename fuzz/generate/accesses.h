// Loads and stores.
#pragma once

#include "fuzz/generate/places.h"
#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

ir::AccessFlags RandomAccess(Scene& scene, const Place& place);
// Only code that never runs may write out of bounds.
Place MaybeOutOfBounds(Scene& scene, const Place& place, Use use);

// Loads a leaf, and has its defined lanes observed.
ValueId LoadFrom(Scene& scene, const Place& leaf);
// Stores `value`, or else a new one.
void StoreTo(Scene& scene, const Place& leaf, Lanes lanes = kAllLanes, ValueId value = {});
// Stores to the leaves in which any of `scalars` is still undefined.
void Define(Scene& scene, unsigned root, Scalars scalars);
void Define(Scene& scene, const Place& place);
// Loads what was stored to a function's locals and not read since, and with `globals` the same
// for other memory that is not observed at exit. Stops at `limit` instructions.
void ReadBack(Scene& scene, bool globals, uint32_t limit);

void EmitLoad(Scene& scene);
void EmitStore(Scene& scene);
void EmitDeadCode(Scene& scene);

}  // namespace passdiff::fuzz::generate
