#include "fuzz/mutate/roles.h"

#include "ir/deref.h"

namespace passdiff::fuzz::mutate {
namespace {

using ir::Op;
using ir::ValueId;

// Roles travel one loop or one variable further each sweep. The bound keeps the time linear.
constexpr unsigned kMaxSweeps = 6;

bool IsIndexOperand(Op op, unsigned operand) {
  switch (op) {
    case Op::kDerefArray:
    case Op::kDerefPtrAsArray:
    case Op::kLoadRegIndirect:
    case Op::kInterpAtSample:
    case Op::kInterpAtVertex:
      return operand == 1;
    case Op::kMemcpy:
    case Op::kStoreRegIndirect:
      return operand == 2;
    case Op::kResourceIndex:
    case Op::kLoadConstant:
    case Op::kLoadScratch:
    case Op::kStoreScratch:
      return operand == 0;
    default:
      return false;
  }
}

}  // namespace

void Roles::Find(const ir::Shader& shader) {
  shader_ = &shader;
  variables_.assign(shader.variables.size(), {});
  for (const ir::VariableId id : shader.variables.ids()) {
    if (shader.variables[id].initializer.pointee) variables_[id] = Role::kAddress;
  }
  starts_.clear();
  values_.clear();
  for (const ir::Function& function : shader.functions) {
    start_ = starts_.emplace_back(values_.size());
    values_.resize(start_ + function.body.size());
    Seed(function);
  }
  again_ = true;
  for (unsigned sweep = 0; again_ && sweep < kMaxSweeps; ++sweep) {
    again_ = false;
    for (const ir::FunctionId id : shader.functions.ids()) {
      const ir::Function& function = shader.functions[id];
      start_ = starts_[id];
      for (size_t i = function.body.size(); i-- > 0;) Spread(function, ValueId(i));
    }
  }
}

void Roles::Seed(const ir::Function& function) {
  open_.clear();
  for (const ValueId id : function.body.ids()) {
    const Op op = function[id].op;
    if (op == Op::kIf || op == Op::kLoop) open_.push_back(id);
    if (op == Op::kEndIf || op == Op::kEndLoop) open_.pop_back();
    if (ir::IsJump(op) && op != Op::kContinue && open_.size() >= 2 &&
        function[open_.back()].op == Op::kIf && function[open_.end()[-2]].op == Op::kLoop) {
      At(function.OperandValue(open_.back(), 0)) |= Role::kCounter;
    }
    unsigned position = 0;
    for (const ir::Operand& operand : function.Operands(id)) {
      const bool is_deref = ir::IsDeref(function[operand.value].op);
      const bool is_address = is_deref ? !ir::IsPlainDerefUse(op, position) : op == Op::kDerefCast;
      if (is_address) At(operand.value) |= Role::kAddress;
      if (IsIndexOperand(op, position++)) At(operand.value) |= Role::kIndex;
      // What is computed from an address is one too.
      if ((ir::IsAlu(op) || op == Op::kPhi) && At(operand.value).Has(Role::kAddress)) {
        At(id) |= Role::kAddress;
      }
    }
    // A callee may use a parameter as an index or a bound.
    if (op == Op::kCall) {
      for (const ir::Operand& operand : function.Operands(id)) At(operand.value) |= Role::kIndex;
    }
  }
}

void Roles::Add(RoleSet& roles, RoleSet added) {
  again_ = again_ || !roles.HasAll(added);
  roles |= added;
}

void Roles::Spread(const ir::Function& function, ValueId id) {
  const Op op = function[id].op;
  const RoleSet roles = At(id);
  if (op == Op::kLoad) {
    SpreadThroughMemory(function, function.OperandValue(id, 0), id);
  } else if (op == Op::kStore) {
    SpreadThroughMemory(function, function.OperandValue(id, 0), function.OperandValue(id, 1));
  } else if (op == Op::kCopy) {
    const ir::VariableId to = ir::VariableOf(function, function.OperandValue(id, 0));
    const ir::VariableId from = ir::VariableOf(function, function.OperandValue(id, 1));
    if (!to || !from) return;
    Add(variables_[to], variables_[from] & Role::kAddress);
    Add(variables_[from], variables_[to] & Role::kAddress);
  } else if (roles.empty()) {
    return;
  } else if (ir::IsDeref(op)) {
    if (op != Op::kDerefVar) At(function.OperandValue(id, 0)) |= roles & Role::kAddress;
  } else if (op == Op::kBcsel && roles.Has(Role::kAddress)) {
    At(function.OperandValue(id, 1)) |= roles;
    At(function.OperandValue(id, 2)) |= roles;
  } else {
    for (const ir::Operand& operand : function.Operands(id)) {
      if (operand.value > id) Add(At(operand.value), roles);
      At(operand.value) |= roles;
    }
  }
}

// A counter lives in a scalar temporary. Whatever else a loop's exit reads is only data.
void Roles::SpreadThroughMemory(const ir::Function& function, ValueId deref, ValueId value) {
  const ir::VariableId id = ir::VariableOf(function, deref);
  if (!id || (At(value) | variables_[id]).empty()) return;
  const ir::Variable& variable = shader_->variables[id];
  RoleSet roles = At(value) & Role::kAddress;
  if (function[value].op == Op::kLoad && function.OperandValue(value, 0) == deref &&
      shader_->types[variable.type].length == 1 && ir::kTemporaryModes.Has(variable.mode())) {
    roles |= At(value) & Role::kCounter;
  }
  Add(variables_[id], roles);
  At(value) |= variables_[id];
}

}  // namespace passdiff::fuzz::mutate
