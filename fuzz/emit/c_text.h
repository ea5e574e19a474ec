// Writing C++ in Mesa's style. Whatever a case's names and notes hold stays text.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/emit/support.h"

namespace passdiff::fuzz::emit {

std::string StringLiteral(std::string_view text);
std::string NumberLiteral(uint64_t value);
// Separated by commas, and broken into lines if there are many.
std::string NumberList(std::span<const uint64_t> values);
std::string Join(const std::vector<std::string>& items, std::string_view separator = ", ");
// One line that cannot end the comment that it stands in.
std::string CommentText(std::string_view text);
// Lower-case letters, digits and `_`.
std::string IdentifierStem(std::string_view text);

// The statements of one test.
class TestBody {
 public:
  template <typename... Arguments>
  void Line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    Append(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  // An empty line, unless there is one already.
  void Gap();
  void Indent(int levels) { depth_ += levels; }
  // An identifier that nothing else in the test has.
  std::string Declare(std::string_view stem);
  void Need(std::string_view support) { needs_.emplace(support); }

  const std::string& text() const { return text_; }
  const SupportNames& needs() const { return needs_; }

 private:
  void Append(std::string_view line);

  std::string text_;
  int depth_ = 1;
  std::map<std::string, uint32_t> counts_;  // How often each identifier was asked for.
  SupportNames needs_;
};

}  // namespace passdiff::fuzz::emit
