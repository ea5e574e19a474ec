// Initializers as instructions.
#pragma once

#include <cstdint>

#include "passes/builtin/common.h"

namespace passdiff::passes::builtin {

// What the scalar or vector that starts at `first_scalar` holds at first: undef with no
// initializer.
ValueId InitialValue(Builder& builder, const ir::Initializer& initializer, uint32_t first_scalar,
                     ir::Shape shape);

// Takes the variable's initializer away, and emits a store for each of its leaves.
void LowerInitializer(Builder& builder, VariableId id);

}  // namespace passdiff::passes::builtin
