#include "fuzz/reduce/sweep.h"

#include <algorithm>
#include <utility>

namespace passdiff::fuzz {
namespace {

bool Any(const std::vector<bool>& flags) { return std::ranges::count(flags, true) != 0; }

ir::IdVector<ir::VariableId, bool> FindUnnamedVariables(const ir::Shader& shader) {
  ir::IdVector<ir::VariableId, bool> variables = FindNamedVariables(shader);
  variables.flip();
  return variables;
}

}  // namespace

ir::IdVector<ir::ValueId, uint32_t> CountUses(const ir::Function& function) {
  ir::IdVector<ir::ValueId, uint32_t> uses(function.body.size());
  for (const ir::ValueId id : function.body.ids()) {
    for (const ir::Operand& operand : function.Operands(id)) ++uses[operand.value];
  }
  return uses;
}

ir::IdVector<ir::FunctionId, bool> FindUncalledFunctions(const ir::Shader& shader) {
  ir::IdVector<ir::FunctionId, bool> uncalled(shader.functions.size(), true);
  std::vector<ir::FunctionId> reached = {shader.entry};
  uncalled[shader.entry] = false;
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const ir::Instruction& in : shader.functions[reached[next]].body) {
      if (in.op != ir::Op::kCall || !uncalled[in.callee()]) continue;
      uncalled[in.callee()] = false;
      reached.push_back(in.callee());
    }
  }
  return uncalled;
}

Unused FindUnused(const ir::Shader& shader) {
  Unused unused = {.variables = Any(FindUnnamedVariables(shader)),
                   .functions = Any(FindUncalledFunctions(shader))};
  for (const ir::Function& function : shader.functions) {
    const ir::IdVector<ir::ValueId, uint32_t> uses = CountUses(function);
    for (const ir::ValueId id : function.body.ids()) {
      if (uses[id] != 0 || !function[id].IsRemovable()) continue;
      unused.ops.set(static_cast<size_t>(function[id].op));
      // An unused deref may be needed, and yet not its last step.
      if (IsDeref(function[id].op)) unused.ops.set(static_cast<size_t>(ir::Op::kDerefVar));
    }
  }
  return unused;
}

void Sweep(ir::Shader& shader, const Unused& spared) {
  if (!spared.functions && shader.functions.size() > 1) {
    EraseFunctions(shader, FindUncalledFunctions(shader));
  }
  for (const ir::FunctionId id : shader.functions.ids()) RemoveDeadCode(shader, id, spared.ops);
  // A variable that goes may have been all that named its pointee.
  for (bool again = !spared.variables; again;) {
    const ir::IdVector<ir::VariableId, bool> unnamed = FindUnnamedVariables(shader);
    again = Any(unnamed);
    if (again) EraseVariables(shader, unnamed);
  }
}

void CompactTypes(ir::Shader& shader) {
  ir::TypeTable types;
  for (ir::Variable& variable : shader.variables) {
    variable.type = types.Import(shader.types, variable.type);
  }
  for (ir::Function& function : shader.functions) {
    for (ir::Instruction& in : function.body) {
      if (in.type) in.type = types.Import(shader.types, in.type);
    }
  }
  shader.types = std::move(types);
}

}  // namespace passdiff::fuzz
