// Picks statements, by the table of all their kinds.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// Weighs the kinds for this case.
void WeighStatements(Scene& scene);

// Appends statements until they come to `size` instructions or more.
void EmitStatements(Scene& scene, uint32_t size);
// The same for as long as the plan says, with one of each kind that it requires.
void EmitRequiredStatements(Scene& scene);
// One statement that is no pattern, and that favours the latest place.
void EmitInterruption(Scene& scene);

}  // namespace passdiff::fuzz::generate
