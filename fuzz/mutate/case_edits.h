// Edits to what surrounds the shader.
#pragma once

#include "fuzz/random.h"
#include "ir/case.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz::mutate {

void ChangePipeline(Random& random, const passes::Target& target, ir::Pipeline& pipeline);
void ChangeInputs(Random& random, ir::Case& test_case);

}  // namespace passdiff::fuzz::mutate
