// The process of a job that holds its engine, and that forks and watches its runners.
#pragma once

#include "fuzz/campaign/state.h"

namespace passdiff::fuzz {

// Call it in a fresh child, with SIGCHLD blocked.
[[noreturn]] void KeepJob(RunState& state, unsigned job);

}  // namespace passdiff::fuzz
