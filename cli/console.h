// What a long command shows to people while it runs.
#pragma once

#include <cstdio>
#include <string_view>

namespace passdiff::cli {

// Progress is one live line on a terminal, and a plain line now and then in a log.
class Console {
 public:
  // With `json`, standard output is taken, so text goes to standard error.
  explicit Console(bool json);
  ~Console() { ClearProgress(); }

  void Print(std::string_view text);
  void Warn(std::string_view message);
  void Progress(std::string_view line);

 private:
  void ClearProgress();

  std::FILE* text_;
  bool is_terminal_;
  bool shows_progress_ = false;
  double start_;
  double next_progress_;
};

}  // namespace passdiff::cli
