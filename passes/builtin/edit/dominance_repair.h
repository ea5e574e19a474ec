// Mends SSA form after edges were added that no run takes on its way from a definition to a use.
#pragma once

#include "passes/builtin/common.h"

namespace passdiff::passes::builtin {

// A value that no longer dominates a use gets there through a new local. Constants and pointers are
// computed again instead, so that deref chains stay whole and nothing escapes.
void RepairDominance(Shader& shader, FunctionId function);

}  // namespace passdiff::passes::builtin
