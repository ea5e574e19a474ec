// Reads the tokens of a `.sir` file on demand, and reports errors at their place.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ir/names.h"
#include "ir/type.h"

namespace passdiff::ir {

// Blanks and comments before a token are skipped. The end of a line is a token.
class Scanner {
 public:
  // With no file name, errors give no place.
  Scanner(std::string_view text, std::string_view file_name);

  // Where the next token starts.
  size_t Position();
  size_t PositionOf(std::string_view token) const {
    return static_cast<size_t>(token.data() - text_.data());
  }
  void Rewind(size_t position) { position_ = position; }
  bool AtEnd() { return Position() == text_.size(); }
  // The first character of the next token; a newline at the end of the text.
  char Peek() { return At(Position()); }
  bool Accept(char c);
  // Only if nothing stands between it and the last token.
  bool AcceptAdjacent(char c);
  void Expect(char c);
  bool AcceptWord(std::string_view word);

  // A run of characters that is not empty. `what` names it in the error.
  std::string_view Run(bool (*belongs)(char), std::string_view what);
  std::string_view Word(std::string_view what);
  // A word with an optional suffix such as `.2`.
  std::string_view Label(std::string_view what);
  std::string Quoted();
  // The key of a `key=`, if that is what follows.
  std::optional<std::string_view> AcceptKey();
  // Without the blanks at its end. Comments are not special here.
  std::string_view RestOfLine();

  uint64_t Unsigned(uint64_t limit = UINT32_MAX);
  // A number whose type is not known yet, and its bits once that is.
  std::string_view NumberToken();
  uint64_t ScalarOf(std::string_view token, Scalar scalar) const;
  // Moves to the next item of a list in brackets, which may be nested; false at its end. `depth`
  // starts at 0, and a lone number is a list of one.
  bool NextItem(uint32_t& depth);

  size_t OneOf(NameList names, std::string_view what);
  template <typename Enum>
  Enum Named(std::string_view what) {
    return static_cast<Enum>(OneOf(NamesOf(Enum{}), what));
  }
  uint32_t SetOf(NameList names);

  bool AtStatementEnd();
  void EndStatement();
  void SkipEmptyStatements();
  // Moves to the next statement inside braces; false once it has read the closing one.
  bool NextInBraces();

  [[noreturn]] void FailAt(size_t position, std::string_view cause) const;
  [[noreturn]] void FailAt(std::string_view token, std::string_view cause) const {
    FailAt(PositionOf(token), cause);
  }
  [[noreturn]] void FailExpecting(std::string_view what);

 private:
  char At(size_t position) const { return position < text_.size() ? text_[position] : '\n'; }
  std::string_view TakeWhile(bool (*belongs)(char));
  char Escape();

  std::string_view text_;
  std::string_view file_name_;
  size_t position_ = 0;
};

// A label without its suffix.
inline std::string StemOfLabel(std::string_view label) {
  return std::string(label.substr(0, label.find('.')));
}

}  // namespace passdiff::ir
