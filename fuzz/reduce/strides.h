#pragma once

#include "ir/shader.h"

namespace passdiff::fuzz {

// Pointer-as-array on a cast with no stride. It is valid but cannot run, so a reduction must not
// make one, and a bug that needs one is set apart from the others.
inline bool IsStridelessStep(const ir::Function& function, ir::ValueId id) {
  if (function[id].op != ir::Op::kDerefPtrAsArray) return false;
  const ir::Instruction& parent = function[function.OperandValue(id, 0)];
  return parent.op == ir::Op::kDerefCast && parent.stride == 0;
}

}  // namespace passdiff::fuzz
