// Prints a list in brackets: a short one on its line, a long one in rows of equal counts, so that
// a changed item changes one row.
#pragma once

#include <string>
#include <string_view>

namespace passdiff::ir {

class ListWriter {
 public:
  ListWriter(std::string& out, std::string_view indent, size_t count)
      : out_(out), indent_(indent), in_rows_(count > kRowLength) {
    out_ += '[';
  }

  void Add(std::string_view item) {
    if (written_ != 0) out_ += ',';
    if (in_rows_ && written_ % kRowLength == 0) {
      out_.append("\n  ").append(indent_);
    } else if (written_ != 0) {
      out_ += ' ';
    }
    out_ += item;
    ++written_;
  }

  void Close() {
    if (in_rows_) out_.append("\n").append(indent_);
    out_ += ']';
  }

 private:
  static constexpr size_t kRowLength = 8;

  std::string& out_;
  std::string_view indent_;
  bool in_rows_;
  size_t written_ = 0;
};

}  // namespace passdiff::ir
