// Locals that are filled with constants and then read: what constant promotion looks for.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

// A table, or two that are alike. Some are constant only at first sight.
void EmitTable(Scene& scene);

}  // namespace passdiff::fuzz::generate
