// Statements on memory that are neither plain loads and stores nor copies.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

void EmitAtomic(Scene& scene);
void EmitBarrier(Scene& scene);
void EmitInterpolation(Scene& scene);
void EmitConstantLoad(Scene& scene);

}  // namespace passdiff::fuzz::generate
