// One instruction, and its operands.
#pragma once

#include <array>
#include <cstdint>

#include "ir/flags.h"
#include "ir/id.h"
#include "ir/opcode.h"
#include "ir/type.h"
#include "ir/variable.h"

namespace passdiff::ir {

// Which component of a value feeds each component of an arithmetic operand. Entries past the
// operand's width mean nothing.
class Swizzle {
 public:
  constexpr Swizzle() = default;  // The identity.
  static constexpr Swizzle Splat(unsigned component) {
    Swizzle swizzle;
    swizzle.nibbles_ = {component * 0x11111111U, component * 0x11111111U};
    return swizzle;
  }

  constexpr unsigned operator[](unsigned i) const { return packed() >> 4 * i & 15; }
  constexpr void Set(unsigned i, unsigned component) {
    const uint64_t changed = packed() ^ uint64_t { (*this)[i] ^ component } << 4 * i;
    nibbles_ = {static_cast<uint32_t>(changed), static_cast<uint32_t>(changed >> 32)};
  }
  // Four bits an entry, the first in the low bits.
  constexpr uint64_t packed() const { return nibbles_[0] | uint64_t{nibbles_[1]} << 32; }

 private:
  std::array<uint32_t, 2> nibbles_ = {0x76543210, 0xfedcba98};
};

struct Operand {
  constexpr Operand() = default;
  // NOLINTNEXTLINE(*-explicit-*): most operands are a whole value.
  constexpr Operand(ValueId value, Swizzle swizzle = {}) : value(value), swizzle(swizzle) {}

  ValueId value;
  Swizzle swizzle;  // Only arithmetic reads it.
};

constexpr Operand Component(ValueId value, unsigned component) {
  return {value, Swizzle::Splat(component)};
}

enum class AtomicOp : uint8_t {
  kIAdd,
  kIMin,
  kUMin,
  kIMax,
  kUMax,
  kIAnd,
  kIOr,
  kIXor,
  kExchange,
  kFAdd,
  kFMin,
  kFMax,
};

enum class Semantic : uint8_t {
  kAcquire,
  kRelease,
  kExecution,  // The workgroup also waits here.
};
using Semantics = Flags<Semantic>;

// A field that the opcode has no attribute for keeps its default.
struct Instruction {
  Op op = Op::kUndef;
  bool exact = false;  // Float arithmetic that no pass may rewrite inexactly.
  Shape shape;         // Of the result.
  Modes modes;
  uint16_t write_mask = 0;
  AccessFlags access;  // For a copy, the destination's.
  AccessFlags source_access;
  TypeId type;  // What a deref points to, or a register holds.
  // The variable, member, parameter, callee, name, atomic operation, semantics or binding; for a
  // constant, its first component in Function::literals.
  uint32_t index = 0;
  uint32_t base = 0;  // Also the descriptor set.
  uint32_t range = 0;
  uint32_t stride = 0;     // Of a cast: the bytes that pointer-as-array steps by.
  uint32_t align_mul = 0;  // If not 0, the address modulo this is `align_offset`.
  uint32_t align_offset = 0;
  uint32_t first_operand = 0;  // In Function::operands.
  uint32_t operand_count = 0;

  VariableId variable() const { return VariableId(index); }
  FunctionId callee() const { return FunctionId(index); }
  AtomicOp atomic_op() const { return static_cast<AtomicOp>(index); }
  Semantics semantics() const { return Semantics::FromBits(index); }

  // How many components arithmetic reads from an operand.
  unsigned OperandWidth(unsigned operand) const {
    const unsigned fixed = Info(op).operand(operand).components;
    return fixed != 0 ? fixed : shape.components;
  }
  // Whether it can go when nothing uses its value.
  bool IsRemovable() const {
    const OpInfo& info = Info(op);
    return info.has_result && info.op_class != OpClass::kEffect && !access.Has(Access::kVolatile);
  }
};

}  // namespace passdiff::ir
