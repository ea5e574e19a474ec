// From the words of a command line to a command and its arguments.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/command.h"

namespace passdiff::cli {

struct Invocation {
  const Command* command = nullptr;
  Arguments arguments;
};

// Nothing if the line asks for help or the version, which this prints. Throws InputError.
std::optional<Invocation> ParseCommandLine(std::span<const Command> commands,
                                           std::string (*version)(), int argc, char** argv);

}  // namespace passdiff::cli
