#include "cli/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <exception>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/parser.h"
#include "ir/input_error.h"
#include "passes/registry.h"

namespace passdiff::cli {
namespace {

std::vector<Command> Commands() {
  return {
      FuzzCommand(),   CheckCommand(),    RunCommand(),   OptCommand(),   GenCommand(),
      ReduceCommand(), PromoteCommand(),  EmitCommand(),  MergeCommand(), ReportCommand(),
      ListCommand(),   AflRelayCommand(), ServeCommand(),
  };
}

std::string Version() {
  std::string text = "passdiff 0.1.0";
  for (const passes::Compiler* compiler : passes::Compilers()) {
    text += fmt::format("\n{} {}", compiler->name(), compiler->version());
  }
  return text;
}

ExitStatus Run(int argc, char** argv) {
  const auto fail = [&](ExitStatus status, std::string_view message) {
    PrintError(std::count(argv, argv + argc, std::string_view("--json")) != 0, message);
    return status;
  };
  try {
    const std::vector<Command> commands = Commands();
    const std::optional<Invocation> invocation = ParseCommandLine(commands, Version, argc, argv);
    const ExitStatus status =
        invocation ? invocation->command->run(invocation->arguments) : ExitStatus::kOk;
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::perror("passdiff: cannot write to standard output");
    return status == ExitStatus::kOk ? ExitStatus::kUsage : status;
  } catch (const ir::InputError& error) {
    return fail(ExitStatus::kUsage, error.what());
  } catch (const std::exception& error) {
    return fail(ExitStatus::kHarness, error.what());
  }
}

}  // namespace

int Main(int argc, char** argv) {
  // A file size limit is then a failed write, which names the file.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(Run(argc, argv));
}

}  // namespace passdiff::cli
