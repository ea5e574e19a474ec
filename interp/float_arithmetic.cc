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

  template <typename Function, typename... Operands>
  LaneMask Each(const Function& function, const Operands&... operands) {
    Reals result;
    for (unsigned lane = 0; lane < kLanes; ++lane) result[lane] = function(operands.reals[lane]...);
    return Result(result);
  }
  struct Operand {
    const Reals& reals;
  };
  template <typename Function>
  LaneMask Unary(const Function& function) {
    return Each(function, Operand{In(0)});
  }
  template <typename Function>
  LaneMask Binary(const Function& function) {
    return Each(function, Operand{In(0)}, Operand{In(1)});
  }

  LaneMask Zeros(unsigned index) const { return Where(reals_[index] == 0); }
  LaneMask Extremum(double (*choose)(double, double));
  LaneMask Quotient();
  LaneMask Converted(const Reals& value, bool rounding_is_agreed);
  LaneMask FromInteger(bool is_signed);
  LaneMask ToInteger(bool is_signed);

  const Operation& operation_;
  const Wide* in_;
  Wide* out_;
  Reals reals_[kMaxOperandScalars];
  LaneMask differs_ = 0;
};

LaneMask FloatEvaluator::Extremum(double (*choose)(double, double)) {
  const LaneMask differs = Binary(choose);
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

LaneMask FloatEvaluator::Run() {
  switch (operation_.op) {
      // clang-format off
    case Op::kFAdd: return Result(In(0) + In(1));
    case Op::kFSub: return Result(In(0) - In(1));
    case Op::kFMul: return Result(In(0) * In(1));
    case Op::kFDiv: return Quotient();
    case Op::kFNeg: return Result(-In(0));
    case Op::kFAbs: return Unary([](double a) { return std::fabs(a); });
    case Op::kFMin: return Extremum(Minimum);
    case Op::kFMax: return Extremum(Maximum);
    case Op::kFFloor: return Unary([](double a) { return std::floor(a); });
    case Op::kFCeil: return Unary([](double a) { return std::ceil(a); });
    case Op::kFTrunc: return Unary([](double a) { return std::trunc(a); });
    case Op::kFEq: return Truth(In(0) == In(1));
    case Op::kFNeu: return Truth(In(0) != In(1));
    case Op::kFLt: return Truth(In(0) < In(1));
    case Op::kFGe: return Truth(In(0) >= In(1));
    case Op::kU2F: case Op::kB2F: return FromInteger(false);
    case Op::kI2F: return FromInteger(true);
    case Op::kF2U: return ToInteger(false);
    case Op::kF2I: return ToInteger(true);
    case Op::kF2F: return Converted(In(0), false);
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
