// The JSON that the `run` command reads and prints. docs/oracle.md describes it.
#pragma once

#include <string>
#include <string_view>

#include "interp/interpreter.h"
#include "ir/inputs.h"

namespace passdiff::interp {

// Words that the text leaves out are 0, unless it gives a `seed`. The key `specialization` is
// accepted and left to whoever loads the shader. Throws InputError with `FILE: cause`.
ir::Input ParseInput(std::string_view text, std::string_view file_name);

// One object on one line. An inconclusive run has only its `status` and `reason`.
std::string PrintObservation(Outcome outcome, const Observation& observation);

}  // namespace passdiff::interp
