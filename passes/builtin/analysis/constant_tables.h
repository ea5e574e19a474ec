// Finds the locals that hold the same constants at every read.
#pragma once

#include <cstdint>
#include <vector>

#include "passes/builtin/analysis/usage.h"

namespace passdiff::passes::builtin {

// A local that is read and does not escape, with an initializer or stores. All its stores are
// constants through direct indices, in one block, before any read there, and that block dominates
// every read.
struct ConstantTable {
  VariableId variable;
  std::vector<ValueId> stores;  // In order.
};

// In the order of the variables.
std::vector<ConstantTable> FindConstantTables(const Shader& shader, const Usage& usage);

// The table's scalars, as an initializer lists them. Those that nothing sets are 0, and stores out
// of bounds are ignored.
std::vector<uint64_t> ContentsOf(const Shader& shader, const Usage& usage,
                                 const ConstantTable& table);

}  // namespace passdiff::passes::builtin
