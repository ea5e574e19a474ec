// Floats of every width are computed as doubles and then rounded. A double has more than twice the
// digits of a narrower float, so the second rounding of a sum, product, quotient or root is exact.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <type_traits>

#include "interp/arithmetic.h"
#include "interp/floats.h"

namespace passdiff::interp {
namespace {

using ir::Op;

double Minimum(double a, double b) {
  if (a == b) return std::signbit(a) ? a : b;
  return a < b || std::isnan(b) ? a : b;
}
double Maximum(double a, double b) { return -Minimum(-a, -b); }

// An integer as a double that rounds to `bits` as the integer itself does.
double ToReal(uint64_t magnitude, unsigned bits) {
  constexpr uint64_t kLost = 0x7ff;
  if (bits != 64 && magnitude >> 53 != 0 && (magnitude & kLost) != 0) {
    magnitude = (magnitude & ~kLost) | (kLost + 1);
  }
  return static_cast<double>(magnitude);
}

double Clamp(double a, double lowest) { return Minimum(Maximum(a, lowest), 1); }

double Sign(double a) {
  if (std::isnan(a)) return 0;
  return a == 0 ? a : std::copysign(1.0, a);
}

double Quantize(double a) {
  return std::fabs(a) < 0x1p-14 ? std::copysign(0.0, a) : HalfToDouble(DoubleToHalf(a));
}

// How a float is held in a field of a word.
enum class Packing : uint8_t { kHalf, kSigned, kUnsigned };

// The field that stands for 1.0 in a packed fraction.
double FractionScale(Packing packing, unsigned bits) {
  return static_cast<double>(ir::LowBits(packing == Packing::kSigned ? bits - 1 : bits));
}

class FloatEvaluator {
 public:
  FloatEvaluator(const Operation& operation, const Wide* in, Wide* out)
      : operation_(operation), in_(in), out_(out) {}

  LaneMask Run();

 private:
  // Decodes an operand.
  const Reals& In(unsigned index) {
    DecodeFloats(in_[index], operation_.operand_bits, reals_[index]);
    if (operation_.loose) differs_ |= UnportableFloats(in_[index], operation_.operand_bits);
    return reals_[index];
  }

  LaneMask Rounded(const Reals& result) {
    EncodeFloats(result, operation_.result_bits, *out_);
    if (operation_.loose) differs_ |= UnportableFloats(*out_, operation_.result_bits);
    return differs_;
  }
  // The result of arithmetic, which a pass may rewrite unless it is exact.
  LaneMask Result(const Reals& result) {
    return Rounded(result) | (operation_.exact ? 0 : kAllLanes);
  }
  LaneMask Truth(const Wide& holds) {
    *out_ = holds;
    return differs_;
  }

  // A result that each implementation approximates in its own way.
  LaneMask Approximate(const Reals& result) { return Rounded(result) | kAllLanes; }

  // Applies a function of one, two or three doubles to the operands in each lane.
  template <typename Function>
  Reals Each(const Function& function) {
    constexpr bool kUnary = std::is_invocable_v<Function, double>;
    constexpr bool kBinary = std::is_invocable_v<Function, double, double>;
    const Reals& a = In(0);
    const Reals& b = kUnary ? a : In(1);
    const Reals& c = kUnary || kBinary ? a : In(2);
    Reals result;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if constexpr (kUnary) {
        result[lane] = function(a[lane]);
      } else if constexpr (kBinary) {
        result[lane] = function(a[lane], b[lane]);
      } else {
        result[lane] = function(a[lane], b[lane], c[lane]);
      }
    }
    return result;
  }

  LaneMask Zeros(unsigned index) const { return Where(reals_[index] == 0); }
  // The lanes in which a value is no normal float of the operand's width.
  LaneMask Abnormal(const Reals& value) const {
    Wide floats;
    Reals rounded;
    EncodeFloats(value, operation_.operand_bits, floats);
    DecodeFloats(floats, operation_.operand_bits, rounded);
    return UnportableFloats(floats, operation_.operand_bits) | Where(rounded == 0) |
           Where(rounded == HUGE_VAL) | Where(rounded == -HUGE_VAL);
  }
  LaneMask Extremum(double (*choose)(double, double));
  LaneMask Quotient();
  LaneMask Converted(const Reals& value, bool rounding_is_agreed);
  LaneMask FromInteger(bool is_signed);
  LaneMask ToInteger(bool is_signed);
  LaneMask Dot();
  LaneMask Scale();
  LaneMask SplitExponent();
  LaneMask Classify();
  LaneMask Pack(Packing packing);
  LaneMask Unpack(Packing packing);

  const Operation& operation_;
  const Wide* in_;
  Wide* out_;
  Reals reals_[kMaxOperandScalars];
  LaneMask differs_ = 0;
};

LaneMask FloatEvaluator::Extremum(double (*choose)(double, double)) {
  const LaneMask differs = Result(Each(choose));
  return operation_.loose ? differs | (Zeros(0) & Zeros(1) & Where(in_[0] != in_[1])) : 0;
}

LaneMask FloatEvaluator::Quotient() {
  const LaneMask differs = Result(In(0) / In(1));
  return differs | Zeros(1);
}

LaneMask FloatEvaluator::Converted(const Reals& value, bool rounding_is_agreed) {
  Rounded(value);
  if (!operation_.loose || rounding_is_agreed) return differs_;
  Reals kept;
  DecodeFloats(*out_, operation_.result_bits, kept);
  return differs_ | Where(kept != value);
}

LaneMask FloatEvaluator::FromInteger(bool is_signed) {
  Reals value;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const uint64_t bits = in_[0][lane];
    const int64_t number = ir::SignExtend(bits, operation_.operand_bits);
    value[lane] = is_signed && number < 0
                      ? -ToReal(0 - static_cast<uint64_t>(number), operation_.result_bits)
                      : ToReal(bits, operation_.result_bits);
  }
  return Converted(value, operation_.result_bits != 16);
}

// A value out of range saturates, and a NaN gives 0.
LaneMask FloatEvaluator::ToInteger(bool is_signed) {
  const uint64_t largest = ir::LowBits(operation_.result_bits - (is_signed ? 1 : 0));
  const double above = 2 * static_cast<double>((largest >> 1) + 1);
  const double lowest = is_signed ? -above : 0;
  const Reals& value = In(0);
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const double real = std::isnan(value[lane]) ? 0 : std::max(value[lane], lowest);
    if (real >= above) {
      (*out_)[lane] = largest;
    } else {
      (*out_)[lane] = real < 0 ? static_cast<uint64_t>(static_cast<int64_t>(real))
                               : static_cast<uint64_t>(real);
    }
  }
  return differs_ | Where(value < lowest) | Where(value >= above);
}

LaneMask FloatEvaluator::Dot() {
  const unsigned count = ir::Info(operation_.op).operands[0].components;
  Reals sum = In(0) * In(count);
  for (unsigned i = 1; i < count; ++i) sum += In(i) * In(count + i);
  return Approximate(sum);
}

// Implementations differ once the power of 2 or the result leaves the range of the normal floats.
LaneMask FloatEvaluator::Scale() {
  Reals result = In(0);
  Reals power;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const auto exponent = static_cast<int32_t>(in_[1][lane]);
    result[lane] = std::ldexp(result[lane], exponent);
    power[lane] = std::ldexp(1.0, exponent);
  }
  return Result(result) | Abnormal(power) | Abnormal(result);
}

// An infinity or a NaN is its own significand, with the exponent 0.
LaneMask FloatEvaluator::SplitExponent() {
  Reals significand = In(0);
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    int exponent = 0;
    if (std::isfinite(significand[lane])) {
      significand[lane] = std::frexp(significand[lane], &exponent);
    } else {
      differs_ |= 1U << lane;
    }
    (*out_)[lane] = static_cast<uint32_t>(exponent);
  }
  return operation_.op == Op::kFrexpSignificand ? Result(significand) : differs_;
}

LaneMask FloatEvaluator::Classify() {
  const Reals& value = In(0);
  const LaneMask abnormal = Abnormal(value);
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const bool holds =
        operation_.op == Op::kFIsFinite ? std::isfinite(value[lane]) : (abnormal >> lane & 1) == 0;
    (*out_)[lane] = holds ? 1 : 0;
  }
  return differs_;
}

// The languages leave the rounding of these conversions open.
LaneMask FloatEvaluator::Pack(Packing packing) {
  const unsigned count = ir::Info(operation_.op).operands[0].components;
  const unsigned bits = 32 / count;
  *out_ = Wide{};
  for (unsigned i = 0; i < count; ++i) {
    const Reals& value = In(i);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const auto scaled = static_cast<float>(
          Clamp(value[lane], packing == Packing::kSigned ? -1 : 0) * FractionScale(packing, bits));
      const uint64_t field = packing == Packing::kHalf ? DoubleToHalf(value[lane])
                                                       : static_cast<uint64_t>(std::lrint(scaled));
      (*out_)[lane] |= (field & ir::LowBits(bits)) << (i * bits);
    }
  }
  return kAllLanes;
}

LaneMask FloatEvaluator::Unpack(Packing packing) {
  const unsigned count = ir::Info(operation_.op).result.components;
  const unsigned bits = 32 / count;
  for (unsigned i = 0; i < count; ++i) {
    const Wide field = in_[0] >> (i * bits) & ir::LowBits(bits);
    Reals value;
    if (packing == Packing::kHalf) {
      DecodeFloats(field, bits, value);
      differs_ |= UnportableFloats(field, bits);
    } else {
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        const int64_t number = ir::SignExtend(field[lane], packing == Packing::kSigned ? bits : 64);
        value[lane] = Clamp(static_cast<double>(number) / FractionScale(packing, bits), -1);
      }
      differs_ = kAllLanes;
    }
    EncodeFloats(value, operation_.result_bits, out_[i]);
  }
  return differs_;
}

LaneMask FloatEvaluator::Run() {
  switch (operation_.op) {
      // clang-format off
    case Op::kFAdd: return Result(In(0) + In(1));
    case Op::kFSub: return Result(In(0) - In(1));
    case Op::kFMul: return Result(In(0) * In(1));
    case Op::kFDiv: return Quotient();
    case Op::kFNeg: return Result(-In(0));
    case Op::kFAbs: return Result(Each([](double a) { return std::fabs(a); }));
    case Op::kFMin: return Extremum(Minimum);
    case Op::kFMax: return Extremum(Maximum);
    case Op::kFFloor: return Result(Each([](double a) { return std::floor(a); }));
    case Op::kFCeil: return Result(Each([](double a) { return std::ceil(a); }));
    case Op::kFTrunc: return Result(Each([](double a) { return std::trunc(a); }));
    case Op::kFEq: return Truth(In(0) == In(1));
    case Op::kFNeu: return Truth(In(0) != In(1));
    case Op::kFLt: return Truth(In(0) < In(1));
    case Op::kFGe: return Truth(In(0) >= In(1));
    case Op::kU2F: case Op::kB2F: return FromInteger(false);
    case Op::kI2F: return FromInteger(true);
    case Op::kF2U: return ToInteger(false);
    case Op::kF2I: return ToInteger(true);
    case Op::kF2F: return Converted(In(0), false);
    case Op::kFSat: return Result(Each([](double a) { return Clamp(a, 0); }));
    case Op::kFSign: return Result(Each(Sign));
    case Op::kFFract: return Result(Each([](double a) { return a - std::floor(a); }));
    case Op::kFRoundEven: return Result(Each([](double a) { return std::rint(a); }));
    case Op::kSLt: return Result(Each([](double a, double b) { return a < b ? 1.0 : 0.0; }));
    case Op::kFIsNormal: case Op::kFIsFinite: return Classify();
    case Op::kLdexp: return Scale();
    case Op::kFrexpSignificand: case Op::kFrexpExponent: return SplitExponent();
    case Op::kFDot2: case Op::kFDot3: case Op::kFDot4: return Dot();
    case Op::kFQuantize: return Approximate(Each(Quantize));
    case Op::kFFma: return Approximate(Each([](double a, double b, double c) { return std::fma(a, b, c); }));
    case Op::kFLerp: return Approximate(Each([](double a, double b, double t) { return a * (1 - t) + b * t; }));
    case Op::kFMod: return Approximate(Each([](double a, double b) { return a - b * std::floor(a / b); }));
    case Op::kFRem: return Approximate(Each([](double a, double b) { return a - b * std::trunc(a / b); }));
    case Op::kFRcp: return Approximate(1 / In(0));
    case Op::kFSqrt: return Approximate(Each([](double a) { return std::sqrt(a); }));
    case Op::kFRsq: return Approximate(Each([](double a) { return 1 / std::sqrt(a); }));
    case Op::kFExp2: return Approximate(Each([](double a) { return std::exp2(a); }));
    case Op::kFLog2: return Approximate(Each([](double a) { return std::log2(a); }));
    case Op::kFPow: return Approximate(Each([](double a, double b) { return std::pow(a, b); }));
    case Op::kFSin: return Approximate(Each([](double a) { return std::sin(a); }));
    case Op::kFCos: return Approximate(Each([](double a) { return std::cos(a); }));
    case Op::kPackHalf: return Pack(Packing::kHalf);
    case Op::kPackSnorm16: case Op::kPackSnorm8: return Pack(Packing::kSigned);
    case Op::kPackUnorm16: case Op::kPackUnorm8: return Pack(Packing::kUnsigned);
    case Op::kUnpackHalf: return Unpack(Packing::kHalf);
    case Op::kUnpackSnorm16: case Op::kUnpackSnorm8: return Unpack(Packing::kSigned);
    case Op::kUnpackUnorm16: case Op::kUnpackUnorm8: return Unpack(Packing::kUnsigned);
    // clang-format on
    default:
      std::abort();
  }
}

}  // namespace

LaneMask EvaluateFloat(const Operation& operation, const Wide* in, Wide* out) {
  return FloatEvaluator(operation, in, out).Run();
}

}  // namespace passdiff::interp
