// Removing what an edit has left unused. Some bugs need something unused, so the sweep spares each
// kind of thing that was unused before the edit too.
#pragma once

#include "ir/edit.h"
#include "ir/shader.h"

namespace passdiff::fuzz {

struct Unused {
  ir::OpSet ops;  // Of the instructions with no effect and no user.
  bool variables = false;
  bool functions = false;
};

// How often each value of the function is an operand.
ir::IdVector<ir::ValueId, uint32_t> CountUses(const ir::Function& function);
// The functions that the entry point does not reach.
ir::IdVector<ir::FunctionId, bool> FindUncalledFunctions(const ir::Shader& shader);

Unused FindUnused(const ir::Shader& shader);
void Sweep(ir::Shader& shader, const Unused& spared);

// Drops the types that nothing uses, which every copy of the shader would carry.
void CompactTypes(ir::Shader& shader);

}  // namespace passdiff::fuzz
