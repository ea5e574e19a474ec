#include <fmt/core.h>

#include <algorithm>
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
      ListCommand(),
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
    fmt::print(stderr, "passdiff: {}\n", message);
    if (std::count(argv, argv + argc, std::string_view("--json")) != 0) {
      PrintJsonFields({{"error", message}});
    }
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
}  // namespace passdiff::cli

int main(int argc, char** argv) { return static_cast<int>(passdiff::cli::Run(argc, argv)); }
