// Turns initializers into stores: a local's at the top of its function, and a global's at the top
// of the entry point.
//
//   private u32[2] g = {5, 7}               private u32[2] g
//   function main:                =>        function main:
//     v = load g[i]                           store g[0], 5
//                                             store g[1], 7
//                                             v = load g[i]
#include <algorithm>
#include <vector>

#include "passes/builtin/analysis/usage.h"
#include "passes/builtin/edit/initializers.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

bool Qualifies(const Shader& shader, const Variable& variable, Modes modes) {
  return variable.initializer && modes.Has(variable.mode()) &&
         !HasHugeInitializer(shader, variable);
}

}  // namespace

bool CanLowerVariableInitializers(const Shader& shader, Modes modes) {
  return std::ranges::any_of(shader.variables, [&](const Variable& variable) {
    return Qualifies(shader, variable, modes);
  });
}

bool LowerVariableInitializers(Shader& shader, Modes modes) {
  IdVector<FunctionId, std::vector<VariableId>> set_by(shader.functions.size());
  for (const VariableId id : shader.variables.ids()) {
    const Variable& variable = shader.variables[id];
    if (!Qualifies(shader, variable, modes)) continue;
    set_by[variable.function ? variable.function : shader.entry].push_back(id);
  }
  bool progress = false;
  for (const FunctionId function : set_by.ids()) {
    if (set_by[function].empty()) continue;
    Rewriter rewriter(shader, function);
    for (const VariableId id : set_by[function]) LowerInitializer(rewriter, id);
    for (const ValueId id : rewriter.old().body.ids()) KeepInSweep(rewriter, id);
    rewriter.Finish();
    progress = true;
  }
  return progress;
}

}  // namespace passdiff::passes::builtin
