#include "ir/edit.h"

#include <utility>
#include <vector>

#include "ir/rewriter.h"

namespace passdiff::ir {
namespace {

// Removes the instructions that `is_removable` accepts and that no other kind of instruction needs.
template <typename Predicate>
bool RemoveUnneeded(Shader& shader, FunctionId id, const Predicate& is_removable) {
  const Function& function = shader.functions[id];
  IdVector<ValueId, uint8_t> live(function.body.size());
  std::vector<ValueId> reached;
  reached.reserve(function.body.size());
  const auto reach = [&](ValueId value) {
    if (std::exchange(live[value], 1) == 0) reached.push_back(value);
  };
  for (const ValueId value : function.body.ids()) {
    if (!is_removable(function[value])) reach(value);
  }
  for (size_t next = 0; next != reached.size();) {
    for (const Operand& operand : function.Operands(reached[next++])) reach(operand.value);
  }
  if (reached.size() == function.body.size()) return false;

  Rewriter rewriter(shader, id);
  for (const ValueId value : live.ids()) {
    if (live[value] != 0) rewriter.Keep(value);
  }
  rewriter.Finish();
  return true;
}

// Closes the gaps that erasing leaves, and returns each old id's new one.
template <typename IdType, typename T>
IdVector<IdType, IdType> Compact(IdVector<IdType, T>& items, const IdVector<IdType, bool>& erase) {
  IdVector<IdType, IdType> renumbered(items.size());
  IdType next(0);
  for (const IdType id : items.ids()) {
    if (erase[id]) continue;
    if (next != id) items[next] = std::move(items[id]);
    renumbered[id] = std::exchange(next, next.next());
  }
  items.resize(next.index());
  return renumbered;
}

template <typename IdType>
void Renumber(Shader& shader, Op op, const IdVector<IdType, IdType>& renumbered) {
  for (Function& function : shader.functions) {
    for (Instruction& in : function.body) {
      if (in.op == op) in.index = renumbered[IdType(in.index)].index();
    }
  }
}

}  // namespace

bool RemoveDeadCode(Shader& shader, FunctionId function, const OpSet& spared) {
  return RemoveUnneeded(shader, function, [&](const Instruction& in) {
    return in.IsRemovable() && !spared[static_cast<size_t>(in.op)];
  });
}

bool RemoveDeadDerefs(Shader& shader, FunctionId function) {
  return RemoveUnneeded(shader, function, [](const Instruction& in) { return IsDeref(in.op); });
}

IdVector<VariableId, bool> FindNamedVariables(const Shader& shader) {
  IdVector<VariableId, bool> named(shader.variables.size());
  for (const Variable& variable : shader.variables) {
    if (variable.initializer.pointee) named[variable.initializer.pointee] = true;
  }
  for (const Function& function : shader.functions) {
    for (const Instruction& in : function.body) {
      if (in.op == Op::kDerefVar) named[in.variable()] = true;
    }
  }
  return named;
}

void EraseVariables(Shader& shader, const IdVector<VariableId, bool>& erase) {
  const IdVector<VariableId, VariableId> renumbered = Compact(shader.variables, erase);
  for (Variable& variable : shader.variables) {
    VariableId& pointee = variable.initializer.pointee;
    if (pointee) pointee = renumbered[pointee];
  }
  Renumber(shader, Op::kDerefVar, renumbered);
}

void EraseFunctions(Shader& shader, const IdVector<FunctionId, bool>& erase) {
  const IdVector<FunctionId, FunctionId> renumbered = Compact(shader.functions, erase);
  shader.entry = renumbered[shader.entry];
  Renumber(shader, Op::kCall, renumbered);
  IdVector<VariableId, bool> orphans(shader.variables.size());
  for (const VariableId id : shader.variables.ids()) {
    FunctionId& owner = shader.variables[id].function;
    if (!owner) continue;
    orphans[id] = erase[owner];
    owner = renumbered[owner];
  }
  EraseVariables(shader, orphans);
}

}  // namespace passdiff::ir
