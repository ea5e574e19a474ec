// Copies from one place to another.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

void CopyTo(Scene& scene, const Place& destination, const Place& source);

void EmitLeafCopy(Scene& scene);
void EmitAggregateCopy(Scene& scene);
void EmitWildcardCopy(Scene& scene);
void EmitMemcpy(Scene& scene);

}  // namespace passdiff::fuzz::generate
