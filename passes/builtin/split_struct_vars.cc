// Gives each member of a temporary's structs a variable, through all nesting and arrays.
//
//   local {u32 a, {f32 x}[3] b}[2] s        local u32[2] "s[*].a"
//                                      =>   local f32[2][3] "s[*].b[*].x"
//   v = load s[i].b[j].x                    v = load "s[*].b[*].x"[i][j]
//
// Initializers and copies are split with it. A variable that escapes stays.
#include "passes/builtin/edit/split_variables.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

Splits ChooseSplits(const Shader& shader, const Usage& usage, Modes modes) {
  Splits splits(shader.variables.size());
  for (const VariableId id : splits.ids()) {
    const Variable& variable = shader.variables[id];
    if (modes.Has(variable.mode()) && MaySplit(usage[id]) &&
        shader.types[shader.types.WithoutArrays(variable.type)].is_struct()) {
      splits[id].struct_depth = Split::kAllStructs;
    }
  }
  return splits;
}

}  // namespace

bool CanSplitStructVars(const Shader& shader, Modes modes) {
  return AnyOf(ChooseSplits(shader, Usage(shader), modes));
}

bool SplitStructVars(Shader& shader, Modes modes) {
  const Usage usage(shader);
  return SplitVariables(shader, usage, ChooseSplits(shader, usage, modes));
}

}  // namespace passdiff::passes::builtin
