#include "fuzz/report/markup.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace passdiff::fuzz {
namespace {

// The length of the character at the start of `text`, or 0 if it is not one that XML allows.
size_t CharacterLength(std::string_view text) {
  const auto first = static_cast<uint8_t>(text[0]);
  if (first < 0x80) return first >= ' ' || first == '\n' || first == '\t' ? 1 : 0;
  const size_t length = std::countl_one(first);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  uint32_t code = first & 0x7f >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr uint32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
  return code < kLeast[length] || code > 0x10ffff || is_reserved ? 0 : length;
}

std::string Printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t length = CharacterLength(text);
    result += length == 0 ? "\ufffd" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string_view EntityOf(const char& c) {
  switch (c) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    default:
      return {&c, 1};
  }
}

}  // namespace

std::string EscapeXml(std::string_view text) {
  std::string result;
  for (const char c : Printable(text)) result += EntityOf(c);
  return result;
}

std::string EscapeMarkdown(std::string_view text) {
  std::string result;
  for (const char c : Printable(text)) {
    // An address would become a link.
    const bool in_address =
        (c == '/' && result.ends_with(':')) || (c == '.' && result.ends_with("www"));
    if (in_address || std::string_view("\\`*_[]|~$@#!").find(c) != std::string_view::npos)
      result += '\\';
    result += c == '\n' ? " " : EntityOf(c);
  }
  return result;
}

std::string FenceMarkdown(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return fence + "\n" + Printable(text) + (text.ends_with('\n') ? "" : "\n") + fence + "\n";
}

}  // namespace passdiff::fuzz
