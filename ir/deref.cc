#include "ir/deref.h"

#include <algorithm>

namespace passdiff::ir {

ValueId RootOf(const Function& function, ValueId deref) {
  while (!IsDerefRoot(function[deref].op)) deref = function.OperandValue(deref, 0);
  return deref;
}

VariableId VariableOf(const Function& function, ValueId deref) {
  for (; IsDeref(function[deref].op); deref = function.OperandValue(deref, 0)) {
    if (function[deref].op == Op::kDerefVar) return function[deref].variable();
  }
  return {};
}

void PathOf(const Function& function, ValueId deref, std::vector<ValueId>& path) {
  path.assign(1, deref);
  while (!IsDerefRoot(function[path.back()].op)) {
    path.push_back(function.OperandValue(path.back(), 0));
  }
  std::ranges::reverse(path);
}

bool HasWildcard(const Function& function, ValueId deref) {
  for (; !IsDerefRoot(function[deref].op); deref = function.OperandValue(deref, 0)) {
    if (function[deref].op == Op::kDerefWildcard) return true;
  }
  return false;
}

uint32_t PointerStride(const Shader& shader, const Function& function, ValueId deref) {
  while (function[deref].op == Op::kDerefPtrAsArray) deref = function.OperandValue(deref, 0);
  if (function[deref].op != Op::kDerefArray) return function[deref].stride;
  return shader.types[function[function.OperandValue(deref, 0)].type].step;
}

bool IsPlainDerefUse(Op op, unsigned operand) {
  switch (op) {
    case Op::kCopy:
      return true;
    case Op::kDerefArray:
    case Op::kDerefWildcard:
    case Op::kDerefStruct:
    case Op::kLoad:
    case Op::kStore:
    case Op::kAtomic:
    case Op::kAtomicSwap:
    case Op::kArrayLength:
    case Op::kInterpAtCentroid:
    case Op::kInterpAtSample:
    case Op::kInterpAtOffset:
    case Op::kInterpAtVertex:
      return operand == 0;
    default:
      return false;
  }
}

}  // namespace passdiff::ir
