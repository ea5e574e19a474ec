// The arithmetic opcodes that are one SPIR-V instruction each.
#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp>

#include "ir/shader.h"

namespace passdiff::passes::spirv {

// How a row reads its operands, or writes its result. Any one-bit value is a bool.
enum class NumberKind : uint8_t {
  kU,
  kS,
  kF,
  kI,  // Signed if the first operand is.
};

struct AluRow {
  ir::Op op;
  NumberKind operands;
  NumberKind result;
  spv::Op spirv;
  uint32_t variant = 0;  // The GLSL.std.450 instruction, or else the opcode for bools.
};

// Null for an opcode that has no row.
const AluRow* FindAluRow(ir::Op op);

}  // namespace passdiff::passes::spirv
