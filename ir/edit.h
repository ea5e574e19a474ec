// Removing parts of a shader, with the ids that remain kept right.
#pragma once

#include "ir/id.h"
#include "ir/shader.h"

namespace passdiff::ir {

// Removes the instructions that have no effect and feed none. Returns whether there were any.
bool RemoveDeadCode(Shader& shader, FunctionId function);
// The same for dead derefs alone.
bool RemoveDeadDerefs(Shader& shader, FunctionId function);

// Which variables a deref or a pointer initializer names.
IdVector<VariableId, bool> FindNamedVariables(const Shader& shader);

// Removes variables that nothing but each other names.
void EraseVariables(Shader& shader, const IdVector<VariableId, bool>& erase);
// Removes functions that nothing but each other calls, and their locals.
void EraseFunctions(Shader& shader, const IdVector<FunctionId, bool>& erase);

}  // namespace passdiff::ir
