#include <algorithm>
#include <bit>
#include <cstdlib>
#include <tuple>
#include <type_traits>

#include "interp/arithmetic.h"

namespace passdiff::interp {
namespace {

using ir::Op;
using Signed = int64_t;
using Unsigned = uint64_t;

// Applies a function to each lane. Parameters of type Signed get their operands sign-extended.
class Lanewise {
 public:
  Lanewise(const Wide* in, Wide* out, unsigned bits) : in_(in), out_(out), bits_(bits) {}

  template <typename Function>
  LaneMask operator()(const Function& function) const {
    Apply(function, &Function::operator());
    return 0;
  }

 private:
  template <typename Function, typename Result, typename... Parameters>
  void Apply(const Function& function, Result (Function::* /*call*/)(Parameters...) const) const {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Wide* operand = in_;
      const std::tuple<Parameters...> arguments{Read<Parameters>((*operand++)[lane])...};
      (*out_)[lane] = static_cast<Unsigned>(std::apply(function, arguments));
    }
  }

  template <typename Parameter>
  Parameter Read(Unsigned value) const {
    if constexpr (std::is_signed_v<Parameter>) return ir::SignExtend(value, bits_);
    return static_cast<Parameter>(value);
  }

  const Wide* in_;
  Wide* out_;
  unsigned bits_;
};

constexpr Unsigned Negate(Signed a) { return 0 - static_cast<Unsigned>(a); }
constexpr Signed Remainder(Signed a, Signed b) { return b == 0 || b == -1 ? 0 : a % b; }

// Dividing by zero gives 0, and the quotient that overflows wraps.
LaneMask Divide(const Operation& operation, const Wide* in, Wide* out) {
  const unsigned bits = operation.operand_bits;
  const Lanewise each(in, out, bits);
  const LaneMask by_zero = Where(in[1] == 0);
  switch (operation.op) {
    case Op::kUDiv:
      return by_zero | each([](Unsigned a, Unsigned b) { return b == 0 ? 0 : a / b; });
    case Op::kUMod:
      return by_zero | each([](Unsigned a, Unsigned b) { return b == 0 ? 0 : a % b; });
    case Op::kIDiv:
      each([](Signed a, Signed b) {
        if (b == -1) return Negate(a);
        return static_cast<Unsigned>(b == 0 ? 0 : a / b);
      });
      break;
    case Op::kIRem:
      each([](Signed a, Signed b) { return Remainder(a, b); });
      break;
    default:
      each([](Signed a, Signed b) {
        const Signed remainder = Remainder(a, b);
        return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
      });
  }
  return by_zero | (Where(in[0] == Unsigned{1} << (bits - 1)) & Where(in[1] == ir::LowBits(bits)));
}

LaneMask Shift(const Operation& operation, const Wide* in, Wide* out) {
  const Lanewise each(in, out, operation.operand_bits);
  const Unsigned mask = operation.operand_bits - 1;
  if (operation.op == Op::kIShl) {
    each([=](Unsigned a, Unsigned count) { return a << (count & mask); });
  } else if (operation.op == Op::kIShr) {
    each([=](Signed a, Unsigned count) { return a >> (count & mask); });
  } else {
    each([=](Unsigned a, Unsigned count) { return a >> (count & mask); });
  }
  return operation.loose ? Where(in[1] > mask) : 0;
}

LaneMask Bitfield(Op op, const Wide* in, Wide* out) {
  const Wide* field = in + (op == Op::kBitfieldInsert ? 2 : 1);
  LaneMask outside = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Unsigned word = in[0][lane];
    const Unsigned offset = field[0][lane];
    const auto count = static_cast<unsigned>(field[1][lane]);
    const bool fits = offset + count <= 32;
    if (!fits) outside |= 1U << lane;
    if (count == 0 || !fits) {
      (*out)[lane] = count == 0 && op == Op::kBitfieldInsert ? word : 0;
    } else if (op == Op::kBitfieldInsert) {
      (*out)[lane] = word ^ ((word ^ in[1][lane] << offset) & ir::LowBits(count) << offset);
    } else if (op == Op::kUBitfieldExtract) {
      (*out)[lane] = word >> offset & ir::LowBits(count);
    } else {
      (*out)[lane] = static_cast<Unsigned>(ir::SignExtend(word >> offset, count));
    }
  }
  return outside;
}

// All ones in the lanes where two vectors differ.
Wide Differ(Op op, const Wide* in) {
  const unsigned count = ir::Info(op).operands[0].components;
  Wide difference{};
  for (unsigned i = 0; i < count; ++i) difference |= in[i] ^ in[count + i];
  return difference != 0;
}

constexpr int HighestBit(Unsigned a) { return 63 - std::countl_zero(a); }

}  // namespace

LaneMask EvaluateInteger(const Operation& operation, const Wide* in, Wide* out) {
  const unsigned bits = operation.operand_bits;
  const Lanewise each(in, out, bits);
  const auto all = [out](const Wide& result) {
    *out = result;
    return LaneMask{0};
  };
  switch (operation.op) {
      // clang-format off
    case Op::kIAdd: return all(in[0] + in[1]);
    case Op::kISub: return all(in[0] - in[1]);
    case Op::kIMul: case Op::kUMulWide: return all(in[0] * in[1]);
    case Op::kINeg: return all(-in[0]);
    case Op::kIAnd: return all(in[0] & in[1]);
    case Op::kIOr: return all(in[0] | in[1]);
    case Op::kIXor: return all(in[0] ^ in[1]);
    case Op::kINot: return all(~in[0]);
    case Op::kIEq: return all(in[0] == in[1]);
    case Op::kINe: return all(in[0] != in[1]);
    case Op::kB2B: return all(in[0] != 0);
    case Op::kU2U: case Op::kB2I: return all(in[0]);
    case Op::kI2I: return each([](Signed a) { return a; });
    case Op::kIAbs: return each([](Signed a) { return a < 0 ? Negate(a) : static_cast<Unsigned>(a); });
    case Op::kISign: return each([](Signed a) { return std::clamp<Signed>(a, -1, 1); });
    case Op::kIMin: return each([](Signed a, Signed b) { return std::min(a, b); });
    case Op::kIMax: return each([](Signed a, Signed b) { return std::max(a, b); });
    case Op::kUMin: return each([](Unsigned a, Unsigned b) { return std::min(a, b); });
    case Op::kUMax: return each([](Unsigned a, Unsigned b) { return std::max(a, b); });
    case Op::kILt: return each([](Signed a, Signed b) { return a < b; });
    case Op::kIGe: return each([](Signed a, Signed b) { return a >= b; });
    case Op::kULt: case Op::kUSubBorrow: return each([](Unsigned a, Unsigned b) { return a < b; });
    case Op::kUGe: return each([](Unsigned a, Unsigned b) { return a >= b; });
    case Op::kIMulHigh: return each([=](Signed a, Signed b) { return __int128_t{a} * b >> bits; });
    case Op::kUMulHigh: return each([=](Unsigned a, Unsigned b) { return __uint128_t{a} * b >> bits; });
    case Op::kIMulWide: return each([](Signed a, Signed b) { return a * b; });
    case Op::kUAddCarry: return each([=](Unsigned a, Unsigned b) { return b > ir::LowBits(bits) - a; });
    case Op::kBitCount: return each([](Unsigned a) { return std::popcount(a); });
    case Op::kFindLsb: return each([](Unsigned a) { return a == 0 ? -1 : std::countr_zero(a); });
    case Op::kUFindMsb: return each([](Unsigned a) { return HighestBit(a); });
    case Op::kIFindMsb: return each([](Signed a) { return HighestBit(a < 0 ? ~a : a); });
    case Op::kBitfieldReverse: return each([](uint32_t a) { return __builtin_bitreverse32(a); });
    case Op::kAllEqual2: case Op::kAllEqual3: case Op::kAllEqual4:
      return all(~Differ(operation.op, in));
    case Op::kAnyUnequal2: case Op::kAnyUnequal3: case Op::kAnyUnequal4:
      return all(Differ(operation.op, in));
    case Op::kUBitfieldExtract: case Op::kIBitfieldExtract: case Op::kBitfieldInsert:
      return Bitfield(operation.op, in, out);
    case Op::kIDiv: case Op::kUDiv: case Op::kIRem: case Op::kIMod: case Op::kUMod:
      return Divide(operation, in, out);
    case Op::kIShl: case Op::kIShr: case Op::kUShr:
      return Shift(operation, in, out);
    // clang-format on
    default:
      std::abort();
  }
}

}  // namespace passdiff::interp
