#include "interp/floats.h"

#include <bit>
#include <cmath>

namespace passdiff::interp {
namespace {

using Singles [[gnu::vector_size(4 * kLanes), gnu::aligned(16)]] = float;

constexpr uint64_t kHalfInfinity = 0x7c00;
constexpr uint64_t kHalfNan = 0x7e00;
constexpr uint32_t kSingleNan = 0x7fc00000;
constexpr uint64_t kDoubleNan = 0x7ff8000000000000;

constexpr unsigned MantissaBits(unsigned bits) {
  if (bits == 16) return 10;
  return bits == 32 ? 23 : 52;
}

// Drops the low `count` bits, from 1 to 63, rounding to nearest even.
constexpr uint64_t ShiftRounding(uint64_t value, unsigned count) {
  return (value + ir::LowBits(count - 1) + (value >> count & 1)) >> count;
}

}  // namespace

double HalfToDouble(uint64_t half) {
  const uint64_t magnitude = half & 0x7fff;
  double value = 0;
  if (magnitude >= kHalfInfinity) {
    value = magnitude == kHalfInfinity ? INFINITY : NAN;
  } else if (magnitude < 0x400) {
    value = static_cast<double>(magnitude) * 0x1p-24;
  } else {
    value = std::bit_cast<double>((magnitude << 42) + (uint64_t{1023 - 15} << 52));
  }
  return std::bit_cast<double>(std::bit_cast<uint64_t>(value) | (half & 0x8000) << 48);
}

uint64_t DoubleToHalf(double value) {
  if (std::isnan(value)) return kHalfNan;
  const uint64_t sign = std::bit_cast<uint64_t>(value) >> 48 & 0x8000;
  const double magnitude = std::fabs(value);
  const auto bits = std::bit_cast<uint64_t>(magnitude);
  if (magnitude >= 0x1p16) return sign | kHalfInfinity;
  if (magnitude >= 0x1p-14) return sign | ShiftRounding(bits - (uint64_t{1023 - 15} << 52), 42);
  if (magnitude < 0x1p-25) return sign;
  const uint64_t mantissa = (bits & ir::LowBits(52)) | uint64_t{1} << 52;
  return sign | ShiftRounding(mantissa, static_cast<unsigned>(1023 + 52 - 24 - (bits >> 52)));
}

void DecodeFloats(const Wide& floats, unsigned bits, Reals& reals) {
  if (bits == 32) {
    const auto singles = __builtin_bit_cast(Singles, __builtin_convertvector(floats, Words));
    reals = __builtin_convertvector(singles, Reals);
  } else if (bits == 64) {
    reals = __builtin_bit_cast(Reals, floats);
  } else {
    for (unsigned lane = 0; lane < kLanes; ++lane) reals[lane] = HalfToDouble(floats[lane]);
  }
}

void EncodeFloats(const Reals& reals, unsigned bits, Wide& floats) {
  if (bits == 32) {
    const Singles singles = __builtin_convertvector(reals, Singles);
    const Words words = __builtin_bit_cast(Words, singles);
    floats = __builtin_convertvector((words & 0x7fffffff) > 0x7f800000 ? kSingleNan : words, Wide);
    return;
  }
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const double real = reals[lane];
    if (bits == 16) {
      floats[lane] = DoubleToHalf(real);
    } else {
      floats[lane] = std::isnan(real) ? kDoubleNan : std::bit_cast<uint64_t>(real);
    }
  }
}

LaneMask UnportableFloats(const Wide& floats, unsigned bits) {
  const uint64_t largest_denormal = ir::LowBits(MantissaBits(bits));
  const uint64_t infinity = ir::LowBits(bits - 1) - largest_denormal;
  const Wide magnitude = floats & ir::LowBits(bits - 1);
  return Where(magnitude > infinity) | Where(magnitude - 1 < largest_denormal);
}

}  // namespace passdiff::interp
