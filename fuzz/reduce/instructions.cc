// Reductions that drop instructions, or put other values in their place.
#include "fuzz/reduce/reductions.h"

namespace passdiff::fuzz {
namespace {

using ir::Op;
using ir::ValueId;

bool Interchangeable(const ir::Instruction& a, const ir::Instruction& b) {
  if (a.shape.empty() || a.shape != b.shape || IsHandle(a.op) != IsHandle(b.op)) return false;
  return IsDeref(a.op) ? IsDeref(b.op) && a.type == b.type : !IsHandle(a.op) || a.op == b.op;
}

}  // namespace

// A value's users get the constant that it had. Derefs and constants go when their users do, and a
// break with its if, since most loops would be endless without it.
void DropInstructions(Draft& draft) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    const Op op = place.in.op;
    if (IsMarker(op) || IsHandle(op) || op == Op::kConst || op == Op::kBreak) return;
    if (draft.Take()) draft.patch(place).Remove(place.id);
  });
}

// A crash may need a load and none of its users.
void DropEffects(Draft& draft) {
  if (draft.report().kind == FailureKind::kMiscompile) return;
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (Info(place.in.op).op_class == ir::OpClass::kEffect && draft.Take()) {
      draft.patch(place).Remove(place.id);
    }
  });
}

// Skips an operation, a phi, a cast or a step of a deref chain.
void ForwardOperand(Draft& draft) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (place.in.shape.empty() || place.in.op == Op::kLoad) return;
    for (const ir::Operand& operand : place.function.Operands(place.id)) {
      const ir::Instruction& source = place.function[operand.value];
      const bool fits =
          source.shape == place.in.shape && (!IsDeref(place.in.op) || IsDeref(source.op));
      if (fits && operand.value < place.id && draft.Take()) {
        draft.patch(place).Replace(place.id, operand.value);
      }
    }
  });
}

// For arithmetic that only selects components, or only keeps a value in use.
void MoveOperand(Draft& draft) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (!IsAlu(place.in.op) || place.in.op == Op::kMov) return;
    for (unsigned i = 0; i < place.in.operand_count; ++i) {
      const ir::Operand& operand = place.function.Operands(place.id)[i];
      if (place.function[operand.value].shape.bits != place.in.shape.bits || !draft.Take())
        continue;
      Patch& patch = draft.patch(place);
      patch.InsertBefore(place.id);
      const bool is_narrower = place.in.OperandWidth(i) < place.in.shape.components;
      const ir::Operand source =
          is_narrower ? ir::Component(operand.value, operand.swizzle[0]) : operand;
      patch.Replace(place.id, patch.Alu(Op::kMov, place.in.shape, {source}));
    }
  });
}

// Puts an earlier value in the place of a later one.
void ReuseValue(Draft& draft) {
  constexpr unsigned kNearest = 6;  // Keeps the number of opportunities linear.
  constexpr uint32_t kFarthest = 64;
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    unsigned offered = 0;
    for (uint32_t back = 1; back <= std::min(place.id.index(), kFarthest) && offered < kNearest;
         ++back) {
      const ValueId other(place.id.index() - back);
      if (!Interchangeable(place.in, place.function[other])) continue;
      ++offered;
      if (!draft.Take()) continue;
      Patch& patch = draft.patch(place);
      patch.Replace(place.id, patch[other].op == Op::kConst ? patch.ConstantFor(other) : other);
    }
  });
}

// For a value that only some of its users need to be what it is.
void MakeOperandConstant(Draft& draft) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    for (unsigned i = 0; i < place.in.operand_count; ++i) {
      const ir::Instruction& source = place.function[place.operand(i)];
      if (source.shape.empty() || source.op == Op::kConst || IsHandle(source.op)) continue;
      for (const bool zero : {true, false}) {
        if (!draft.Take()) continue;
        Patch& patch = draft.patch(place);
        const Components zeros = {};
        const ValueId constant =
            zero
                ? patch.Constant(source.shape.bits, std::span(zeros).first(source.shape.components))
                : patch.ConstantFor(place.operand(i));
        patch.function().Operands(place.id)[i].value = constant;
      }
    }
  });
}

}  // namespace passdiff::fuzz
