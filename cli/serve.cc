// `serve`: what another passdiff runs when this one is its `--baseline`.
#include "cli/commands.h"
#include "fuzz/isolate/checker.h"

namespace passdiff::cli {

Command ServeCommand() {
  return {fuzz::kServeCommand, "", {}, [](const Arguments& /*arguments*/) {
            fuzz::ServeChecks();
            return ExitStatus::kOk;
          }};
}

}  // namespace passdiff::cli
