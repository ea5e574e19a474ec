// Who calls whom, and how often.
#pragma once

#include <vector>

#include "passes/builtin/common.h"

namespace passdiff::passes::builtin {

// The functions that the entry point reaches, each after those that it calls.
std::vector<FunctionId> CalleesFirst(const Shader& shader);

// The functions that one invocation may enter more than once.
IdVector<FunctionId, bool> FindRepeatedFunctions(const Shader& shader);

}  // namespace passdiff::passes::builtin
