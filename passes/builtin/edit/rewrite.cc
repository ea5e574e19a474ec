#include "passes/builtin/edit/rewrite.h"

#include "ir/edit.h"

namespace passdiff::passes::builtin {
namespace {

bool AnyIn(const Shader& shader, const Function& function, const Places& places, Filter filter) {
  for (const ValueId id : function.body.ids()) {
    if (filter(shader, function, places, id)) return true;
  }
  return false;
}

}  // namespace

void Sweep(Rewriter& rewriter, FunctionId function, const Edit& edit) {
  for (const ValueId id : rewriter.old().body.ids()) {
    if (!edit(id)) KeepInSweep(rewriter, id);
  }
  FinishSweep(rewriter, function);
}

// A phi with no edges can stand at the very top, where passes put instructions of their own.
void KeepInSweep(Rewriter& rewriter, ValueId id) {
  const Instruction& in = rewriter.old()[id];
  if (in.op == Op::kPhi && in.operand_count == 0) {
    rewriter.Replace(id, rewriter.Undef(in.shape));
  } else {
    rewriter.Keep(id);
  }
}

void FinishSweep(Rewriter& rewriter, FunctionId function) {
  rewriter.Finish();
  ir::RemoveDeadDerefs(rewriter.shader(), function);
}

bool AnyQualifies(const Shader& shader, Filter filter) {
  return std::ranges::any_of(shader.functions, [&](const Function& function) {
    return AnyIn(shader, function, FindPlaces(shader, function), filter);
  });
}

bool ReplaceQualifying(Shader& shader, Filter filter, Replacement replace) {
  bool progress = false;
  for (const FunctionId function : shader.functions.ids()) {
    const Places places = FindPlaces(shader, shader.functions[function]);
    if (!AnyIn(shader, shader.functions[function], places, filter)) continue;
    Rewriter rewriter(shader, function);
    Sweep(rewriter, function, [&](ValueId id) {
      if (!filter(shader, rewriter.old(), places, id)) return false;
      replace(rewriter, places, id);
      return true;
    });
    progress = true;
  }
  return progress;
}

ValueId RepeatStep(Builder& builder, ValueId parent, ValueId step) {
  if (builder[step].op == Op::kDerefStruct) return builder.DerefStruct(parent, builder[step].index);
  if (builder[step].op == Op::kDerefWildcard) return builder.DerefWildcard(parent);
  ValueId index = builder.function().OperandValue(step, 1);
  if (const unsigned bits = builder[parent].shape.bits; builder[index].shape.bits != bits) {
    index = builder.Convert(Op::kU2U, bits, index);
  }
  return builder.DerefArray(parent, index);
}

void Offset::AddIndex(Builder& builder, ValueId step, uint32_t scale) {
  const uint32_t index = IndexOfStep(builder.shader(), builder.function(), step);
  if (index != kAnyIndex) {
    constant += index * scale;
    return;
  }
  ValueId term = builder.function().OperandValue(step, 1);
  if (builder[term].shape.bits != 32) term = builder.Convert(Op::kU2U, 32, term);
  if (scale != 1) term = builder.Alu(Op::kIMul, {term, builder.Const(32, scale)});
  dynamic = dynamic ? builder.Alu(Op::kIAdd, {dynamic, term}) : term;
}

ValueId Offset::Build(Builder& builder) const {
  if (!dynamic) return builder.Const(32, constant);
  return constant == 0 ? dynamic : builder.Alu(Op::kIAdd, {dynamic, builder.Const(32, constant)});
}

}  // namespace passdiff::passes::builtin
