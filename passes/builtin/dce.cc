// Removes the instructions that have no effect and feed none, cycles of phis included.
//
//   a = load x                              a = load x
//   b = iadd a, a                 =>
//   store out, a                            store out, a
#include "ir/edit.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {

// Counts uses, and so shares nothing with the pass, which marks what is needed.
bool CanDce(const Shader& shader) {
  for (const Function& function : shader.functions) {
    IdVector<ValueId, bool> used(function.body.size());
    for (const ValueId id : used.ids()) {
      for (const ir::Operand& operand : function.Operands(id)) {
        if (operand.value != id) used[operand.value] = true;
      }
    }
    for (const ValueId id : used.ids()) {
      if (!used[id] && function[id].IsRemovable()) return true;
    }
  }
  return false;
}

bool Dce(Shader& shader) {
  bool progress = false;
  for (const FunctionId id : shader.functions.ids()) progress |= ir::RemoveDeadCode(shader, id);
  return progress;
}

}  // namespace passdiff::passes::builtin
