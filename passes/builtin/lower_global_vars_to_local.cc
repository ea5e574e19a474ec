// Makes a private variable a local of the only function that uses it.
//
//   private u32 g                           function main:
//   function main:                =>          local u32 g
//     store g, v                              store g, v
//
// A function that may run twice needs the value to outlast the call, so its privates stay. So does
// one whose address leaks, since the derefs that would have to change mode cannot be found.
#include "ir/edit.h"
#include "passes/builtin/analysis/usage.h"
#include "passes/builtin/passes.h"
#include "passes/conditions.h"

namespace passdiff::passes::builtin {
namespace {

IdVector<VariableId, bool> ChooseVariables(const Shader& shader, const Usage& usage) {
  const IdVector<FunctionId, bool> repeated = FindRepeatedFunctions(shader);
  IdVector<VariableId, bool> chosen(shader.variables.size());
  for (const VariableId id : chosen.ids()) {
    const VariableUsage& use = usage[id];
    chosen[id] = shader.variables[id].mode() == Mode::kPrivate && use.user && !use.has_many_users &&
                 !use.leaked && !repeated[use.user];
  }
  return chosen;
}

}  // namespace

bool CanLowerGlobalVarsToLocal(const Shader& shader) {
  return AnyOf(ChooseVariables(shader, Usage(shader)));
}

bool LowerGlobalVarsToLocal(Shader& shader) {
  const Usage usage(shader);
  const IdVector<VariableId, bool> chosen = ChooseVariables(shader, usage);
  if (!AnyOf(chosen)) return false;

  for (const VariableId id : chosen.ids()) {
    if (!chosen[id]) continue;
    shader.variables[id].decorations.mode = Mode::kFunction;
    shader.variables[id].function = usage[id].user;
  }
  for (const FunctionId id : shader.functions.ids()) {
    Function& function = shader.functions[id];
    for (const ValueId deref : function.body.ids()) {
      const VariableId variable = usage.places(id)[deref].variable;
      Modes& modes = function[deref].modes;
      if (variable && chosen[variable] && modes.Has(Mode::kPrivate)) {
        modes = (modes - Mode::kPrivate) | Mode::kFunction;
      }
    }
    ir::RemoveDeadDerefs(shader, id);  // They may name what is now another function's local.
  }
  return true;
}

}  // namespace passdiff::passes::builtin
