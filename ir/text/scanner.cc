#include "ir/text/scanner.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/input_error.h"
#include "ir/text/number.h"
#include "ir/text/syntax.h"

namespace passdiff::ir {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr size_t kLongestQuotedToken = 40;

bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
bool IsInLine(char c) { return c != '\n'; }
bool IsNumberCharacter(char c) { return IsNameCharacter(c) || c == '.' || c == '-' || c == '+'; }
bool IsSetCharacter(char c) { return IsNameCharacter(c) || c == '+'; }

std::string Choices(NameList names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : ", ").append(name);
  return text;
}

}  // namespace

Scanner::Scanner(std::string_view text, std::string_view file_name)
    : text_(text), file_name_(file_name) {
  if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
}

std::string_view Scanner::TakeWhile(bool (*belongs)(char)) {
  const size_t start = position_;
  while (position_ < text_.size() && belongs(text_[position_])) ++position_;
  return text_.substr(start, position_ - start);
}

size_t Scanner::Position() {
  while (IsBlank(At(position_))) ++position_;
  if (At(position_) == '#' || (At(position_) == '/' && At(position_ + 1) == '/')) {
    TakeWhile(IsInLine);
  }
  return position_;
}

bool Scanner::AcceptAdjacent(char c) {
  if (position_ == text_.size() || text_[position_] != c) return false;
  ++position_;
  return true;
}

bool Scanner::Accept(char c) {
  Position();
  return AcceptAdjacent(c);
}

void Scanner::Expect(char c) {
  if (!Accept(c)) FailExpecting(fmt::format("`{}`", c));
}

bool Scanner::AcceptWord(std::string_view word) {
  const size_t start = Position();
  if (TakeWhile(IsNameCharacter) == word) return true;
  position_ = start;
  return false;
}

std::string_view Scanner::Run(bool (*belongs)(char), std::string_view what) {
  Position();
  const std::string_view run = TakeWhile(belongs);
  if (run.empty()) FailExpecting(what);
  return run;
}

std::string_view Scanner::Word(std::string_view what) { return Run(IsNameCharacter, what); }

std::string_view Scanner::Label(std::string_view what) {
  const size_t start = PositionOf(Word(what));
  if (IsDigit(At(position_ + 1)) && AcceptAdjacent('.')) TakeWhile(IsDigit);
  return text_.substr(start, position_ - start);
}

char Scanner::Escape() {
  const size_t start = position_ - 1;
  if (AcceptAdjacent('n')) return '\n';
  if (AcceptAdjacent('t')) return '\t';
  if (AcceptAdjacent('"') || AcceptAdjacent('\\')) return text_[position_ - 1];
  if (AcceptAdjacent('x')) {
    const std::string digits = {'0', 'x', At(position_), At(position_ + 1)};
    if (const std::optional<uint64_t> byte = ParseScalar(digits, Scalar::kU8)) {
      position_ += 2;
      return static_cast<char>(*byte);
    }
  }
  FailAt(start, "unknown escape in a string");
}

std::string Scanner::Quoted() {
  const size_t start = Position();
  Expect('"');
  std::string text;
  while (!AcceptAdjacent('"')) {
    if (At(position_) == '\n') FailAt(start, "the string is not closed on its line");
    const char c = text_[position_++];
    text += c == '\\' ? Escape() : c;
  }
  return text;
}

std::optional<std::string_view> Scanner::AcceptKey() {
  const size_t start = Position();
  const std::string_view key = TakeWhile(IsNameCharacter);
  if (IsPlainName(key) && Accept('=')) return key;
  position_ = start;
  return std::nullopt;
}

std::string_view Scanner::RestOfLine() {
  std::string_view line = TakeWhile(IsInLine);
  while (!line.empty() && IsBlank(line.back())) line.remove_suffix(1);
  return line;
}

uint64_t Scanner::Unsigned(uint64_t limit) {
  if (!IsDigit(Peek())) FailExpecting("a number");
  const std::string_view token = Word("a number");
  const bool is_integer = token.starts_with("0x") || std::ranges::all_of(token, IsDigit);
  const std::optional<uint64_t> value = ParseScalar(token, Scalar::kU64);
  if (!is_integer || !value || *value > limit) {
    FailAt(token, fmt::format("expected a number from 0 to {}", limit));
  }
  return *value;
}

std::string_view Scanner::NumberToken() { return Run(IsNumberCharacter, "a number"); }

uint64_t Scanner::ScalarOf(std::string_view token, Scalar scalar) const {
  if (const std::optional<uint64_t> value = ParseScalar(token, scalar)) return *value;
  FailAt(token, fmt::format("`{}` is not a number that fits {}",
                            token.substr(0, kLongestQuotedToken), NameOf(scalar)));
}

bool Scanner::NextItem(uint32_t& depth) {
  constexpr uint32_t kAfterLoneItem = UINT32_MAX;
  if (depth == kAfterLoneItem) return false;
  if (depth == 0 && Peek() != '[') {
    depth = kAfterLoneItem;
    return true;
  }
  while (true) {
    if (Accept('[')) {
      ++depth;
    } else if (Accept(']')) {
      if (--depth == 0) return false;
    } else if (!Accept(',') && !Accept('\n')) {
      return true;
    }
  }
}

size_t Scanner::OneOf(NameList names, std::string_view what) {
  const std::string_view word = Word(what);
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) return static_cast<size_t>(found - names.begin());
  position_ = PositionOf(word);
  FailExpecting(fmt::format("{} ({})", what, Choices(names)));
}

uint32_t Scanner::SetOf(NameList names) {
  const size_t start = Position();
  if (const std::optional<uint64_t> bits = SplitNames(names, TakeWhile(IsSetCharacter))) {
    return static_cast<uint32_t>(*bits);
  }
  position_ = start;
  FailExpecting(fmt::format("`none`, or some of {} joined by `+`", Choices(names)));
}

bool Scanner::AtStatementEnd() { return Peek() == '\n' || Peek() == ';' || Peek() == '}'; }

void Scanner::EndStatement() {
  if (!AtStatementEnd()) FailExpecting("the end of the statement");
}

void Scanner::SkipEmptyStatements() {
  while (Accept('\n') || Accept(';')) continue;
}

bool Scanner::NextInBraces() {
  SkipEmptyStatements();
  if (AtEnd()) FailExpecting("`}`");
  return !Accept('}');
}

void Scanner::FailAt(size_t position, std::string_view cause) const {
  if (file_name_.empty()) throw InputError(std::string(cause));
  const std::string_view before = text_.substr(0, position);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char c) { return (c & 0xc0) != 0x80; };
  throw InputError(fmt::format("{}:{}:{}: {}", file_name_, std::ranges::count(before, '\n') + 1,
                               std::ranges::count_if(line, starts_character) + 1, cause));
}

void Scanner::FailExpecting(std::string_view what) {
  const size_t start = Position();
  std::string found = AtEnd() ? "the end of the text" : "the end of the line";
  if (Peek() != '\n') {
    const size_t length =
        std::clamp<size_t>(TakeWhile(IsSetCharacter).size(), 1, kLongestQuotedToken);
    found = Quote(text_.substr(start, length));
  }
  FailAt(start, fmt::format("expected {}, found {}", what, found));
}

}  // namespace passdiff::ir
