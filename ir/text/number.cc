#include "ir/text/number.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "ir/bits.h"

namespace passdiff::ir {
namespace {

constexpr int64_t kLargestDecimal = 99'999;
constexpr size_t kShortFloatLength = 7;

template <typename Number, typename... Options>
std::optional<Number> FromChars(std::string_view text, Options... options) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, options...);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<uint64_t> ToHalf(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  // The leading bit of the significand carries into the exponent's field.
  const auto bits =
      (static_cast<uint64_t>(exponent + 14) << 10) +
      static_cast<uint64_t>(std::nearbyint(std::ldexp(std::abs(value), 10 - exponent)));
  if (bits >= 0x7c00) return std::nullopt;
  return sign | bits;
}

double FromHalf(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 0x3ff);
  double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::optional<uint64_t> ParseFloat(std::string_view text, unsigned bits) {
  if (bits == 32) {
    const std::optional<float> value = FromChars<float>(text);
    if (!value) return std::nullopt;
    return std::bit_cast<uint32_t>(*value);
  }
  const std::optional<double> value = FromChars<double>(text);
  if (!value || bits < 16) return std::nullopt;
  return bits == 16 ? ToHalf(*value) : std::bit_cast<uint64_t>(*value);
}

// Nothing for a NaN with a payload, which no float literal spells.
std::optional<std::string> FormatFloat(uint64_t value, unsigned bits) {
  std::string text;
  if (bits == 16) {
    text = fmt::format("{:.5g}", FromHalf(value));
  } else if (bits == 32) {
    text = fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(value)));
  } else {
    text = fmt::format("{}", std::bit_cast<double>(value));
  }
  if (text.find_first_of(".en") == std::string::npos) text += ".0";
  if (ParseFloat(text, bits) != value) return std::nullopt;
  return text;
}

std::string Hex(uint64_t value) { return fmt::format("{:#x}", value); }

}  // namespace

std::optional<uint64_t> ParseScalar(std::string_view text, Scalar scalar) {
  const unsigned bits = BitsOf(scalar);
  if (text == "true") return LowBits(bits);
  if (text == "false") return 0;
  const bool negative = text.starts_with('-');
  std::string_view digits = text.substr(negative ? 1 : 0);
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (hex) {
    digits.remove_prefix(2);
  } else if (IsFloat(scalar) || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    return ParseFloat(text, bits);
  }
  const std::optional<uint64_t> magnitude = FromChars<uint64_t>(digits, hex ? 16 : 10);
  if (!magnitude || *magnitude > (negative ? uint64_t{1} << (bits - 1) : LowBits(bits))) {
    return std::nullopt;
  }
  return (negative ? -*magnitude : *magnitude) & LowBits(bits);
}

std::string FormatScalar(uint64_t value, Scalar scalar) {
  if (!IsFloat(scalar)) return FormatBits(value, BitsOf(scalar));
  return FormatFloat(value, BitsOf(scalar)).value_or(Hex(value));
}

std::string FormatBits(uint64_t value, unsigned bits) {
  if (bits == 0 || bits > 64 || value > LowBits(bits)) return Hex(value);
  if (bits == 1) return value != 0 ? "true" : "false";
  const int64_t number = SignExtend(value, bits);
  if (number < 0 && number >= (bits <= 16 ? -16 : -kLargestDecimal)) return std::to_string(number);
  if (value <= kLargestDecimal) return std::to_string(value);
  const std::optional<std::string> text = FormatFloat(value, bits);
  const bool is_short =
      text && text->size() <= kShortFloatLength && text->find('e') == std::string::npos;
  return is_short ? *text : Hex(value);
}

}  // namespace passdiff::ir
