// The commands. Each is one file, one line here, and one row of the table in program.cc.
#pragma once

#include "cli/command.h"

namespace passdiff::cli {

Command AflRelayCommand();
Command CheckCommand();
Command EmitCommand();
Command FuzzCommand();
Command GenCommand();
Command ListCommand();
Command MergeCommand();
Command OptCommand();
Command PromoteCommand();
Command ReduceCommand();
Command ReportCommand();
Command RunCommand();
Command ServeCommand();

}  // namespace passdiff::cli
