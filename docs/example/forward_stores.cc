// Gives a load of a temporary the value of the store just before it.
//
//   store %p, %a                  store %p, %a
//   %b = load %p          =>
//   %c = iadd %b, %b              %c = iadd %a, %a
#include "docs/example/forward_stores.h"

#include "ir/rewriter.h"

namespace passdiff::example {
namespace {

using ir::Op;
using ir::ValueId;

// Whether two derefs are the same steps from the same variable.
bool SamePlace(const ir::Function& function, ValueId a, ValueId b) {
  if (a == b) return true;
  const Op op = function[a].op;
  if (op != function[b].op || function[a].index != function[b].index) return false;
  if (op == Op::kDerefVar) return true;
  if (op == Op::kDerefArray) {
    const auto index = function.AsConstant(function.OperandValue(a, 1));
    if (!index || index != function.AsConstant(function.OperandValue(b, 1))) return false;
  } else if (op != Op::kDerefStruct) {
    return false;
  }
  return SamePlace(function, function.OperandValue(a, 0), function.OperandValue(b, 0));
}

using StoreFilter = bool (*)(const ir::Function& function, ValueId store);

bool IsStoreToTemporary(const ir::Function& function, ValueId id) {
  return function[id].op == Op::kStore &&
         ir::kTemporaryModes.HasAll(function[function.OperandValue(id, 0)].modes);
}

bool IsWholeStoreToTemporary(const ir::Function& function, ValueId id) {
  return IsStoreToTemporary(function, id) &&
         function[id].write_mask + 1 ==
             1 << function[function.OperandValue(id, 1)].shape.components;
}

bool Forward(ir::Shader& shader, StoreFilter can_forward) {
  bool progress = false;
  for (const ir::FunctionId function : shader.functions.ids()) {
    ir::Rewriter rewriter(shader, function);
    const ir::Function& old = rewriter.old();
    ValueId store;  // The last effect in this block, if it is a store that can be forwarded.
    for (const ValueId id : old.body.ids()) {
      const Op op = old[id].op;
      if (op == Op::kLoad && store &&
          SamePlace(old, old.OperandValue(id, 0), old.OperandValue(store, 0))) {
        rewriter.Replace(id, rewriter.Map(old.OperandValue(store, 1)));
        progress = true;
        continue;
      }
      rewriter.Keep(id);
      if (ir::IsMarker(op) || ir::Info(op).op_class == ir::OpClass::kEffect) {
        store = can_forward(old, id) ? id : ValueId();
      }
    }
    rewriter.Finish();
  }
  return progress;
}

}  // namespace

bool ForwardStores(ir::Shader& shader) { return Forward(shader, IsStoreToTemporary); }

bool ForwardWholeStores(ir::Shader& shader) { return Forward(shader, IsWholeStoreToTemporary); }

}  // namespace passdiff::example
