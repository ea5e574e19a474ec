// The commands. Each is one file, one line here, and one row of the table in main.cc.
#pragma once

#include "cli/command.h"

namespace passdiff::cli {

Command ListCommand();

}  // namespace passdiff::cli
