// Replacing variables by their pieces. The three splitting passes differ only in what they choose.
#pragma once

#include <cstdint>

#include "passes/builtin/analysis/usage.h"

namespace passdiff::passes::builtin {

// The levels of a variable's type that tell its pieces apart. The array levels above them that are
// not chosen wrap each piece. The variable itself is at depth 0.
struct Split {
  static constexpr unsigned kAllStructs = UINT32_MAX;

  uint64_t array_levels = 0;  // A bit for each depth. Every index there is a constant.
  unsigned struct_depth = 0;  // The structs above this depth.

  explicit operator bool() const { return array_levels != 0 || struct_depth != 0; }
};
using Splits = IdVector<VariableId, Split>;

bool MaySplit(const VariableUsage& usage);
unsigned CountArrayLevels(const ir::TypeTable& types, TypeId type);

// A piece is named like `s[*].member[2]`, and gets its share of the initializer, and its member's
// decorations if there are any. An array element that nothing accesses gets no variable. Returns
// whether any variable was to be split.
bool SplitVariables(Shader& shader, const Usage& usage, const Splits& splits);

}  // namespace passdiff::passes::builtin
