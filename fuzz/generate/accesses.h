// Statements that read and write memory.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// Loads a leaf, and has its defined lanes observed.
ValueId LoadFrom(Scene& scene, const Place& leaf);
// Stores `value`, or else a new one.
void StoreTo(Scene& scene, const Place& leaf, Lanes lanes = kAllLanes, ValueId value = {});
void CopyTo(Scene& scene, const Place& destination, const Place& source);
// Stores to the leaves in which any of `scalars` is still undefined.
void Define(Scene& scene, unsigned root, Scalars scalars);
void Define(Scene& scene, const Place& place);
// Loads what was stored to a function's locals and not read since, and with `globals` the same
// for other memory that is not observed at exit. Stops at `limit` instructions.
void ReadBack(Scene& scene, bool globals, uint32_t limit);

void EmitLoad(Scene& scene);
void EmitStore(Scene& scene);
void EmitLeafCopy(Scene& scene);
void EmitAggregateCopy(Scene& scene);
void EmitWildcardCopy(Scene& scene);
void EmitMemcpy(Scene& scene);
void EmitAtomic(Scene& scene);
void EmitBarrier(Scene& scene);
void EmitInterpolation(Scene& scene);
void EmitConstantLoad(Scene& scene);
void EmitDeadCode(Scene& scene);

}  // namespace passdiff::fuzz::generate
