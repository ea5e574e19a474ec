#include "cli/command.h"

#include <fmt/core.h>

#include <charconv>

#include "ir/input_error.h"

namespace passdiff::cli {

std::optional<uint64_t> Arguments::Number(std::string_view name, uint64_t least,
                                          uint64_t most) const {
  if (!Has(name)) return std::nullopt;
  return ParseNumber(name, Text(name), least, most);
}

uint64_t ParseNumber(std::string_view what, std::string_view text, uint64_t least, uint64_t most) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most) {
    throw ir::InputError(
        fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least, most, text));
  }
  return number;
}

}  // namespace passdiff::cli
