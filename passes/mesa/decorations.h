// Between a variable's decorations and NIR's data about it.
#pragma once

#include "ir/shader.h"
#include "passes/mesa/shims.h"

namespace passdiff::passes::mesa {

using NirVariableData = decltype(nir_variable::data);

// `data` starts as zeros.
void LoadDecorations(const ir::Decorations& decorations, ir::Stage stage, NirVariableData& data);

// Leaves out what means nothing in the variable's mode, such as the location that a temporary keeps
// from the output that it was.
ir::Decorations ReadDecorations(const NirVariableData& data, ir::Stage stage);

bool IsKnownSystemValue(int slot);

}  // namespace passdiff::passes::mesa
