#include "cli/console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "fuzz/process/child.h"

namespace passdiff::cli {
namespace {

constexpr double kTerminalPeriod = 0.2;
constexpr double kLogPeriod = 5;  // At first. A long run logs less and less often.

size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// A log that cannot be written must not end a run.
void Write(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

}  // namespace

Console::Console(bool json)
    : text_(json ? stderr : stdout),
      is_terminal_(isatty(STDERR_FILENO) != 0),
      start_(fuzz::WallSeconds()),
      next_progress_(start_ + (is_terminal_ ? kTerminalPeriod : kLogPeriod)) {}

void Console::Print(std::string_view text) {
  ClearProgress();
  Write(text_, text);
}

void Console::Warn(std::string_view message) {
  ClearProgress();
  Write(stderr, fmt::format("passdiff: {}\n", message));
}

void Console::Progress(std::string_view line) {
  const double now = fuzz::WallSeconds();
  if (now < next_progress_) return;
  if (is_terminal_) {
    Write(stderr, fmt::format("\r{}\033[K", line.substr(0, TerminalWidth() - 1)));
    shows_progress_ = true;
    next_progress_ = now + kTerminalPeriod;
  } else {
    Write(stderr, fmt::format("{}\n", line));
    next_progress_ = now + std::max(kLogPeriod, (now - start_) / 10);
  }
}

void Console::ClearProgress() {
  if (std::exchange(shows_progress_, false)) Write(stderr, "\r\033[K");
}

}  // namespace passdiff::cli
