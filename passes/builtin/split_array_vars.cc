// Splits a temporary array at each level that only constants index.
//
//   local u32[2][8] a                       local u32[8] "a[0]"
//   store a[0][i], v              =>        local u32[8] "a[1]"
//   w = load a[1][j]                        store "a[0]"[i], v
//                                           w = load "a[1]"[j]
//
// Initializers and copies are split with it. A variable that escapes stays.
#include "ir/bits.h"
#include "passes/builtin/edit/split_variables.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

Splits ChooseSplits(const Shader& shader, const Usage& usage, Modes modes) {
  Splits splits(shader.variables.size());
  for (const VariableId id : splits.ids()) {
    const Variable& variable = shader.variables[id];
    if (!modes.Has(variable.mode()) || !MaySplit(usage[id])) continue;
    splits[id].array_levels = ir::LowBits(CountArrayLevels(shader.types, variable.type));
  }
  for (const FunctionId function_id : shader.functions.ids()) {
    const Function& function = shader.functions[function_id];
    for (const ValueId id : function.body.ids()) {
      const Place& place = usage.places(function_id)[id];
      if (function[id].op != Op::kDerefArray || !place.live || !place.variable) continue;
      if (function.AsConstant(function.OperandValue(id, 1))) continue;
      splits[place.variable].array_levels &=
          ~(ir::LowBits(place.depth) ^ ir::LowBits(place.depth - 1));
    }
  }
  return splits;
}

}  // namespace

bool CanSplitArrayVars(const Shader& shader, Modes modes) {
  return AnyOf(ChooseSplits(shader, Usage(shader), modes));
}

// A piece can have a constant level that is dynamic in its siblings. Each round takes a level off,
// so there are no more rounds than a type has levels.
bool SplitArrayVars(Shader& shader, Modes modes) {
  for (bool progress = false;; progress = true) {
    const Usage usage(shader);
    if (!SplitVariables(shader, usage, ChooseSplits(shader, usage, modes))) return progress;
  }
}

}  // namespace passdiff::passes::builtin
