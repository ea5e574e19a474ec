// Chooses passes and their parameters.
#pragma once

#include <vector>

#include "fuzz/random.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz::generate {

// Replaces `steps` with the target's, open parameters chosen at random, or with a random pipeline.
void ChooseSteps(Random& random, const passes::Target& target, std::vector<passes::Step>& steps);

}  // namespace passdiff::fuzz::generate
