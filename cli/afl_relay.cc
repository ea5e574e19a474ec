// The target that `fuzz --engine afl` names to afl-fuzz.
#include <climits>

#include "cli/commands.h"
#include "fuzz/engines/afl_process.h"

namespace passdiff::cli {
namespace {

ExitStatus Relay(const Arguments& arguments) {
  fuzz::RelayAflPipes(static_cast<int>(*arguments.Number("SOCKET", 0, INT_MAX)));
  return ExitStatus::kOk;
}

}  // namespace

Command AflRelayCommand() {
  return {
      fuzz::kAflRelayCommand, "", {{.names = "SOCKET", .count = Option::Count::kRequired}}, Relay};
}

}  // namespace passdiff::cli
