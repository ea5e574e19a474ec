#include "fuzz/triage/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace passdiff::fuzz {
namespace {

constexpr size_t kContext = 20;  // More than most reduced shaders have, so that they show whole.
// Texts that differ in more lines than this table has room for show as removed and added whole.
constexpr size_t kLargestTable = 1 << 24;

using Lines = std::span<const std::string_view>;

struct Line {
  char mark;
  std::string_view text;
};

void Mark(Lines lines, char mark, std::vector<Line>& marked) {
  for (const std::string_view line : lines) marked.push_back({mark, line});
}

// By the longest common subsequence.
void Align(Lines a, Lines b, std::vector<Line>& marked) {
  const size_t width = b.size() + 1;
  size_t i = 0;
  size_t j = 0;
  if ((a.size() + 1) * width <= kLargestTable) {
    std::vector<uint16_t> common((a.size() + 1) * width);
    for (size_t row = a.size(); row-- > 0;) {
      for (size_t column = b.size(); column-- > 0;) {
        const size_t cell = row * width + column;
        common[cell] = a[row] == b[column] ? common[cell + width + 1] + 1
                                           : std::max(common[cell + width], common[cell + 1]);
      }
    }
    while (i < a.size() && j < b.size()) {
      if (a[i] == b[j]) {
        marked.push_back({' ', a[i++]});
        ++j;
      } else if (common[(i + 1) * width + j] >= common[i * width + j + 1]) {
        marked.push_back({'-', a[i++]});
      } else {
        marked.push_back({'+', b[j++]});
      }
    }
  }
  Mark(a.subspan(i), '-', marked);
  Mark(b.subspan(j), '+', marked);
}

}  // namespace

std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string Diff(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> a = SplitLines(before);
  const std::vector<std::string_view> b = SplitLines(after);
  const size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  size_t tail = 0;
  while (head + tail < std::min(a.size(), b.size()) && a.rbegin()[tail] == b.rbegin()[tail]) ++tail;

  std::vector<Line> marked;
  Mark(Lines(a).first(head), ' ', marked);
  Align(Lines(a).subspan(head, a.size() - head - tail),
        Lines(b).subspan(head, b.size() - head - tail), marked);
  Mark(Lines(a).last(tail), ' ', marked);

  std::string text;
  for (size_t i = 0; i < marked.size();) {
    size_t end = i + 1;
    while (marked[i].mark == ' ' && end < marked.size() && marked[end].mark == ' ') ++end;
    const size_t hidden = end - i > 2 * kContext + 1 ? end - i - 2 * kContext : 0;
    for (size_t line = i; line < end; ++line) {
      if (hidden != 0 && line == i + kContext) {
        text += fmt::format(" ... {} equal lines ...\n", hidden);
        line += hidden;
      }
      text += fmt::format("{}{}\n", marked[line].mark, marked[line].text);
    }
    i = end;
  }
  return text;
}

}  // namespace passdiff::fuzz
