// Removing parts of a shader, with the ids that remain kept right.
#pragma once

#include <bitset>

#include "ir/id.h"
#include "ir/shader.h"

namespace passdiff::ir {

using OpSet = std::bitset<kOpCount>;

// Removes the instructions that have no effect and feed none, other than those with a spared
// opcode. Returns whether there were any.
bool RemoveDeadCode(Shader& shader, FunctionId function, const OpSet& spared = {});
// The same for dead derefs alone.
bool RemoveDeadDerefs(Shader& shader, FunctionId function);

// Which variables a deref or a pointer initializer names.
IdVector<VariableId, bool> FindNamedVariables(const Shader& shader);

// Removes variables that nothing but each other names.
void EraseVariables(Shader& shader, const IdVector<VariableId, bool>& erase);
// Removes functions that nothing but each other calls, and their locals.
void EraseFunctions(Shader& shader, const IdVector<FunctionId, bool>& erase);

}  // namespace passdiff::ir
