#include "passes/conditions.h"

#include <vector>

#include "ir/deref.h"

namespace passdiff::passes {

using ir::Op;

bool HasOp(const ir::Function& function, Op op) {
  return std::ranges::find(function.body, op, &ir::Instruction::op) != function.body.end();
}

bool HasOp(const ir::Shader& shader, Op op) {
  return std::ranges::any_of(shader.functions,
                             [op](const ir::Function& function) { return HasOp(function, op); });
}

bool HelperHasOp(const ir::Shader& shader, Op op) {
  for (const ir::FunctionId id : shader.functions.ids()) {
    if (id != shader.entry && HasOp(shader.functions[id], op)) return true;
  }
  return false;
}

bool HasInitializer(const ir::Shader& shader, ir::Modes modes) {
  return std::ranges::any_of(shader.variables, [modes](const ir::Variable& variable) {
    return variable.initializer && modes.Has(variable.mode());
  });
}

bool HasPointee(const ir::Shader& shader, ir::Modes modes) {
  return std::ranges::any_of(shader.variables, [&](const ir::Variable& holder) {
    const ir::VariableId pointee = holder.initializer.pointee;
    return pointee && modes.Has(shader.variables[pointee].mode());
  });
}

bool HasPerMemberBlock(const ir::Shader& shader, ir::Modes modes) {
  return std::ranges::any_of(shader.variables, [modes](const ir::Variable& variable) {
    return !variable.members.empty() && modes.Has(variable.mode());
  });
}

bool IsPerMemberBlock(const ir::Shader& shader, const ir::Function& function, ir::ValueId id) {
  const ir::VariableId variable = VariableOf(function, id);
  return variable && !shader.variables[variable].members.empty() &&
         shader.types.WithoutArrays(function[id].type) ==
             shader.types.WithoutArrays(shader.variables[variable].type);
}

bool HasAggregateCopy(const ir::Shader& shader, ir::Modes modes) {
  return AnyInstruction(shader, [&](const ir::Function& function, ir::ValueId id) {
    if (function[id].op != Op::kCopy) return false;
    const ir::Instruction& destination = DerefOf(function, id);
    return !shader.types[destination.type].is_leaf() &&
           modes.HasAny(destination.modes | DerefOf(function, id, 1).modes);
  });
}

bool HasLoadOrStore(const ir::Shader& shader, ir::Modes modes) {
  return AnyInstruction(shader, [modes](const ir::Function& function, ir::ValueId id) {
    const Op op = function[id].op;
    return (op == Op::kLoad || op == Op::kStore) && modes.HasAny(DerefOf(function, id).modes);
  });
}

bool LetsPointerEscape(const ir::Function& function, ir::Modes modes) {
  for (const ir::ValueId id : function.body.ids()) {
    const Op op = function[id].op;
    if (IsDeref(op) || op == Op::kMemcpy || op == Op::kModeIs) continue;
    unsigned position = 0;
    for (const ir::Operand& operand : function.Operands(id)) {
      const ir::Instruction& value = function[operand.value];
      if (IsDeref(value.op) && modes.HasAny(value.modes) && !IsPlainDerefUse(op, position)) {
        return true;
      }
      ++position;
    }
  }
  return false;
}

std::vector<ir::FunctionId> SoleUsersOfPrivates(const ir::Shader& shader) {
  struct Users {
    ir::FunctionId last;
    unsigned count = 0;
  };
  ir::IdVector<ir::VariableId, Users> users(shader.variables.size());
  for (const ir::FunctionId id : shader.functions.ids()) {
    for (const ir::Instruction& in : shader.functions[id].body) {
      if (in.op != Op::kDerefVar || !in.modes.Has(ir::Mode::kPrivate)) continue;
      Users& entry = users[in.variable()];
      if (entry.last != id) entry = {id, entry.count + 1};
    }
  }
  std::vector<ir::FunctionId> sole;
  for (const Users& entry : users) {
    if (entry.count == 1) sole.push_back(entry.last);
  }
  return sole;
}

ir::IdVector<ir::FunctionId, bool> FindRepeatedFunctions(const ir::Shader& shader) {
  ir::IdVector<ir::FunctionId, bool> reached(shader.functions.size());
  ir::IdVector<ir::FunctionId, bool> repeated(shader.functions.size());
  // A function is listed when it is first reached, and again when it turns out to repeat.
  struct Visit {
    ir::FunctionId function;
    bool again;
  };
  std::vector<Visit> work = {{shader.entry, false}};
  while (!work.empty()) {
    const Visit visit = work.back();
    work.pop_back();
    int loops = 0;
    for (const ir::Instruction& in : shader.functions[visit.function].body) {
      if (in.op == Op::kLoop) ++loops;
      if (in.op == Op::kEndLoop) --loops;
      if (in.op != Op::kCall || repeated[in.callee()]) continue;
      repeated[in.callee()] = visit.again || loops > 0 || reached[in.callee()];
      reached[in.callee()] = true;
      work.push_back({in.callee(), repeated[in.callee()]});
    }
  }
  return repeated;
}

}  // namespace passdiff::passes
