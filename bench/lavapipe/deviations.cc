#include "bench/lavapipe/deviations.h"

#include <array>

namespace passdiff::bench {
namespace {

using ir::Op;
using ir::ValueId;

// An operand as a value of the instruction's own width.
ValueId OperandOf(ir::Rewriter& rewriter, ValueId id, unsigned index) {
  const ir::Function& old = rewriter.old();
  const ir::Operand operand = old.Operands(id)[index];
  const ir::Shape shape = ir::MakeShape(old[operand.value].shape.bits, old[id].shape.components);
  return rewriter.Alu(Op::kMov, shape, {rewriter.Map(operand)});
}

// The remainder, plus the divisor if their signs differ.
ValueId Modulo(ir::Rewriter& rewriter, ValueId id) {
  if (rewriter.old()[id].op != Op::kIMod) return {};
  const ValueId divisor = OperandOf(rewriter, id, 1);
  const ValueId rest = rewriter.Alu(Op::kIRem, {OperandOf(rewriter, id, 0), divisor});
  const ValueId zero = rewriter.Splat(rewriter.old()[id].shape, 0);
  const ValueId signs_differ =
      rewriter.Alu(Op::kILt, {rewriter.Alu(Op::kIXor, {rest, divisor}), zero});
  const ValueId wraps =
      rewriter.Alu(Op::kIAnd, {signs_differ, rewriter.Alu(Op::kINe, {rest, zero})});
  return rewriter.Alu(Op::kBcsel, {wraps, rewriter.Alu(Op::kIAdd, {rest, divisor}), rest});
}

// The result, with the operand's sign bit.
ValueId Rounding(ir::Rewriter& rewriter, ValueId id) {
  const ir::Instruction& rounding = rewriter.old()[id];
  if (rounding.op != Op::kFTrunc && rounding.op != Op::kFCeil && rounding.op != Op::kFFloor) {
    return {};
  }
  const ValueId sign_bit = rewriter.Splat(rounding.shape, uint64_t{1} << (rounding.shape.bits - 1));
  const ValueId sign = rewriter.Alu(Op::kIAnd, {OperandOf(rewriter, id, 0), sign_bit});
  return rewriter.Alu(Op::kIOr, {rewriter.Keep(id), sign});
}

constexpr auto kDeviations = std::to_array<Deviation>({
    {"imod has the dividend's sign", Modulo},
    {"rounding to zero loses the sign", Rounding},
});

}  // namespace

std::span<const Deviation> Deviations() { return kDeviations; }

bool Respell(std::span<const Deviation> deviations, ir::Shader& shader) {
  bool found = false;
  for (const Deviation& deviation : deviations) {
    for (const ir::FunctionId function : shader.functions.ids()) {
      ir::Rewriter rewriter(shader, function);
      for (const ValueId id : rewriter.old().body.ids()) {
        const ValueId value = deviation.respell(rewriter, id);
        rewriter.Replace(id, value ? value : rewriter.Keep(id));
        found = found || value;
      }
      rewriter.Finish();
    }
  }
  return found;
}

}  // namespace passdiff::bench
