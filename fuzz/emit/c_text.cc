#include "fuzz/emit/c_text.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace passdiff::fuzz::emit {
namespace {

constexpr size_t kNumbersInLine = 8;
constexpr size_t kLongestStem = 48;
// The labels of values that C++ or the test has a use for.
constexpr auto kReserved = std::to_array<std::string_view>({"const", "true", "false", "if"});

}  // namespace

std::string StringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    literal += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<uint8_t>(c));
  }
  return literal + '"';
}

std::string NumberLiteral(uint64_t value) {
  if (value < 4096) return std::to_string(value);
  return fmt::format("{:#x}{}", value, value > UINT32_MAX ? "ull" : "");
}

std::string NumberList(std::span<const uint64_t> values) {
  std::string text;
  for (size_t i = 0; i < values.size(); ++i) {
    if (i != 0) text += i % kNumbersInLine == 0 ? ",\n      " : ", ";
    text += NumberLiteral(values[i]);
  }
  return text;
}

std::string Join(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(&item == items.data() ? "" : separator) += item;
  return text;
}

std::string CommentText(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const char last = line.empty() ? ' ' : line.back();
    if ((last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?')) {
      line += ' ';
    }
    line += c < ' ' || c > '~' || c == '\\' ? ' ' : c;
  }
  return line;
}

std::string IdentifierStem(std::string_view text) {
  std::string stem;
  for (const unsigned char c : text.substr(0, kLongestStem)) {
    if (c < 0x80 && std::isalnum(c) != 0) {
      stem += static_cast<char>(std::tolower(c));
    } else if (!stem.empty() && stem.back() != '_') {
      stem += '_';
    }
  }
  const bool needs_prefix = stem.empty() || std::isdigit(stem[0]) != 0 || stem.starts_with("nir") ||
                            stem.starts_with("glsl");
  return needs_prefix ? "x" + stem : stem;
}

void TestBody::Append(std::string_view line) {
  text_.append(3 * static_cast<size_t>(depth_), ' ').append(line) += '\n';
}

void TestBody::Gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

std::string TestBody::Declare(std::string_view stem) {
  std::string base(stem);
  if (std::ranges::count(kReserved, stem) != 0) base += "_value";
  std::string name = base;
  while (!counts_.emplace(name, 0).second) name = fmt::format("{}_{}", base, ++counts_[base]);
  return name;
}

}  // namespace passdiff::fuzz::emit
