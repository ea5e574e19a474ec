#pragma once

#include "fuzz/engines/engine.h"

namespace passdiff::fuzz {

// Ends the process when the harness stops running, since libFuzzer's driver never returns.
void RunLibFuzzer(Harness& harness);

}  // namespace passdiff::fuzz
