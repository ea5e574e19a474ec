// Removes the instructions that have no effect and feed none, cycles of phis included.
//
//   a = load x                              a = load x
//   b = iadd a, a                 =>
//   store out, a                            store out, a
#include "ir/edit.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {

bool CanDce(const Shader& shader) {
  Shader copy = shader;
  return Dce(copy);
}

bool Dce(Shader& shader) {
  bool progress = false;
  for (const FunctionId id : shader.functions.ids()) progress |= ir::RemoveDeadCode(shader, id);
  return progress;
}

}  // namespace passdiff::passes::builtin
