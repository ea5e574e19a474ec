// Mesa's constant evaluator, as a second opinion on the interpreter's arithmetic.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "ir/shader.h"

namespace passdiff::passes::mesa {

struct ConstantValue {
  ir::Shape shape;
  std::array<uint64_t, ir::kMaxComponents> components{};  // Zero-extended.
};

// NIR must have the opcode at these widths.
ConstantValue EvaluateConstants(ir::Op op, ir::Shape result,
                                std::span<const ConstantValue> operands);

}  // namespace passdiff::passes::mesa
