#pragma once

namespace passdiff::cli {

// Runs the command that the line names, and returns the exit status.
int Main(int argc, char** argv);

}  // namespace passdiff::cli
