// Constants as text. Each printed form reads back as the same bits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ir/type.h"

namespace passdiff::ir {

// The bits of an integer, a float, `true` or `false`; nothing if it is malformed or does not fit. A
// decimal integer becomes a float only if `scalar` is one.
std::optional<uint64_t> ParseScalar(std::string_view text, Scalar scalar);

// The form that suits the type.
std::string FormatScalar(uint64_t value, Scalar scalar);
// For a value with no type: a small integer, or a short float, or else hex.
std::string FormatBits(uint64_t value, unsigned bits);

}  // namespace passdiff::ir
