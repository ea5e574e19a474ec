#include "passes/mesa/evaluate.h"

#include "passes/mesa/mapping.h"
#include "passes/mesa/shims.h"

// This header needs nir.h before it.
#include "nir_constant_expressions.h"

namespace passdiff::passes::mesa {
namespace {

using NirVector = std::array<nir_const_value, ir::kMaxComponents>;

// Newer versions also report which components are poison.
template <typename Value>
void Evaluate(nir_op op, Value* result, unsigned components, unsigned bits, Value** operands) {
  if constexpr (requires { nir_eval_const_opcode(op, result, components, bits, operands, 0); }) {
    nir_eval_const_opcode(op, result, components, bits, operands, 0);
  } else {
    nir_eval_const_opcode(op, result, nullptr, components, bits, operands, 0);
  }
}

}  // namespace

ConstantValue EvaluateConstants(ir::Op op, ir::Shape result,
                                std::span<const ConstantValue> operands) {
  const nir_op theirs = AluToNir(op, result);
  std::array<NirVector, ir::kMaxComponents> values{};
  std::array<nir_const_value*, ir::kMaxComponents> sources{};
  // The evaluator takes the width that the opcode's unsized operands and result share.
  unsigned bits = result.bits;
  for (size_t i = 0; i < operands.size(); ++i) {
    const ConstantValue& operand = operands[i];
    if (nir_alu_type_get_type_size(nir_op_infos[theirs].input_types[i]) == 0)
      bits = operand.shape.bits;
    for (unsigned c = 0; c < operand.shape.components; ++c) {
      values[i][c] = nir_const_value_for_raw_uint(operand.components[c], operand.shape.bits);
    }
    sources[i] = values[i].data();
  }
  NirVector folded{};
  Evaluate(theirs, folded.data(), result.components, bits, sources.data());
  ConstantValue value{.shape = result};
  for (unsigned c = 0; c < result.components; ++c) {
    value.components[c] = nir_const_value_as_uint(folded[c], result.bits);
  }
  return value;
}

}  // namespace passdiff::passes::mesa
