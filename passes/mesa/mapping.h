// Which of NIR's modes, qualifiers and opcodes is which of ours, in both directions. What has no
// counterpart is reported through Unsupported.
#pragma once

#include <string_view>

#include "ir/shader.h"
#include "passes/mesa/shims.h"

namespace passdiff::passes::mesa {

NirStage ToNir(ir::Stage stage);
ir::Stage StageFromNir(NirStage stage);

nir_variable_mode ToNir(ir::Modes modes);
std::string_view NirNameOf(ir::Mode mode);
// Leaves out the modes that the IR lacks.
ir::Modes KnownModesFromNir(unsigned modes);
ir::Modes ModesFromNir(unsigned modes);

gl_access_qualifier ToNir(ir::AccessFlags access);
// Leaves out hints, which do not change what an access does.
ir::AccessFlags AccessFromNir(unsigned access);

glsl_base_type ToNir(ir::Scalar scalar);
ir::Scalar ScalarFromNir(const glsl_type* type);

nir_atomic_op ToNir(ir::AtomicOp op);
ir::AtomicOp AtomicOpFromNir(nir_atomic_op op);

// NIR has an opcode for each width of a conversion and each length of a vector.
nir_op AluToNir(ir::Op op, ir::Shape result);
ir::Op AluFromNir(nir_op op);

nir_intrinsic_op IntrinsicToNir(ir::Op op);
ir::Op IntrinsicFromNir(nir_intrinsic_op op);
bool HasCounterpart(nir_intrinsic_op op);
// The position in the other form of an intrinsic's operand: NIR has a stored value first.
inline unsigned OtherPosition(ir::Op op, unsigned operand) {
  const bool swaps =
      op == ir::Op::kStoreReg || op == ir::Op::kStoreRegIndirect || op == ir::Op::kStoreScratch;
  return swaps && operand < 2 ? 1 - operand : operand;
}

// Marks a loop whose continue construct is there only because NIR demands one. No pass of the table
// reads it, and a clone keeps it.
inline constexpr nir_loop_control kAddedContinueConstruct = nir_loop_control_dont_unroll;

}  // namespace passdiff::passes::mesa
