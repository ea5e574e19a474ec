#include "passes/builtin/analysis/usage.h"

#include "ir/deref.h"

namespace passdiff::passes::builtin {
namespace {

// Whether the use depends on how the variable lies in memory.
bool Reinterprets(Op op, unsigned operand) {
  if (op == Op::kMemcpy) return operand < 2;
  if (op == Op::kArrayLength) return true;
  return operand == 0 && (op == Op::kDerefCast || op == Op::kDerefPtrAsArray);
}

}  // namespace

bool IsHugeCopy(const Shader& shader, const Function& function, const Places& places,
                ValueId copy) {
  const ValueId destination = function.OperandValue(copy, 0);
  const uint64_t scalars = shader.types[function[destination].type].scalar_count;
  return scalars * places[destination].wildcard_count > kMaxUnrolledScalars;
}

bool HasHugeInitializer(const Shader& shader, const Variable& variable) {
  return variable.initializer && shader.types[variable.type].scalar_count > kMaxUnrolledScalars;
}

bool NeedsMemory(const Shader& shader, const Function& function, ValueId id) {
  const Op op = function[id].op;
  if (op != Op::kLoad && op != Op::kStore) return op == Op::kAtomic || op == Op::kAtomicSwap;
  const ValueId value = op == Op::kLoad ? id : function.OperandValue(id, 1);
  return function[value].shape != shader.types[function[function.OperandValue(id, 0)].type].shape();
}

Usage::Usage(const Shader& shader) : variables_(shader.variables.size()) {
  for (const Variable& variable : shader.variables) {
    if (variable.initializer.pointee) variables_[variable.initializer.pointee].leaked = true;
  }
  places_.reserve(shader.functions.size());
  for (const FunctionId id : shader.functions.ids()) {
    places_.push_back(FindPlaces(shader, shader.functions[id]));
    AddUses(shader, id);
  }
}

void Usage::AddUses(const Shader& shader, FunctionId id) {
  const Function& function = shader.functions[id];
  const Places& places = places_[id];
  for (const ValueId user : function.body.ids()) {
    const Op op = function[user].op;
    if (IsDeref(op) && !places[user].live) continue;
    for (unsigned i = 0; i < function[user].operand_count; ++i) {
      const VariableId variable = places[function.OperandValue(user, i)].variable;
      if (!variable) continue;
      VariableUsage& usage = variables_[variable];
      usage.has_many_users |= usage.user && usage.user != id;
      usage.user = id;
      usage.needs_memory |= NeedsMemory(shader, function, user);
      usage.is_written |= i == 0 && Info(op).op_class == ir::OpClass::kEffect;
      usage.is_interpolated |= IsInterpolation(op);
      usage.has_component_deref |= WithoutComponent(shader, function, user) != user;
      usage.has_huge_copy |= op == Op::kCopy && IsHugeCopy(shader, function, places, user);
      usage.reinterpreted |= Reinterprets(op, i);
      usage.leaked |= !Reinterprets(op, i) && !ir::IsPlainDerefUse(op, i);
    }
  }
}

}  // namespace passdiff::passes::builtin
