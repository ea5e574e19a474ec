// The meaning of each arithmetic opcode that computes its result. Those that only move bytes are
// in machine_values.cc.
#pragma once

#include "interp/lanes.h"
#include "ir/opcode.h"

namespace passdiff::interp {

// The most scalars that one evaluation takes and gives.
inline constexpr unsigned kMaxOperandScalars = 8;
inline constexpr unsigned kMaxResultScalars = 4;

struct Operation {
  ir::Op op = ir::Op::kIAdd;
  unsigned result_bits = 0;
  unsigned operand_bits = 0;  // Of the first operand.
  bool exact = true;
  bool loose = false;  // Whether the caller wants to know where implementations may differ.
};

// Each computes one component from one component of each operand. For an opcode with fixed vector
// widths, `in` holds all components of all operands, and `out` gets the whole result. Operands are
// zero-extended; the bits of a result above its width mean nothing. If `loose` is set, the return
// value is the lanes on which implementations may differ.
LaneMask EvaluateInteger(const Operation& operation, const Wide* in, Wide* out);
LaneMask EvaluateFloat(const Operation& operation, const Wide* in, Wide* out);

inline LaneMask Evaluate(const Operation& operation, const Wide* in, Wide* out) {
  return ir::Info(operation.op).attributes.Has(ir::Attribute::kExact)
             ? EvaluateFloat(operation, in, out)
             : EvaluateInteger(operation, in, out);
}

}  // namespace passdiff::interp
