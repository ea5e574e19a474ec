#pragma once

#include "fuzz/engines/engine.h"

namespace passdiff::fuzz {

void RunAfl(Harness& harness);

}  // namespace passdiff::fuzz
