// The JSON that the `run` command reads and prints. docs/oracle.md describes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "interp/interpreter.h"
#include "ir/inputs.h"
#include "ir/spirv_form.h"

namespace passdiff::interp {

// Words that the text leaves out are 0, unless it gives a `seed`. The key `specialization` goes to
// `constants`, if that is not null. Throws InputError with `FILE: cause`.
ir::Input ParseInput(std::string_view text, std::string_view file_name,
                     std::vector<ir::Specialization>* constants = nullptr);

// One object on one line. An inconclusive run has only its `status` and `reason`.
std::string PrintObservation(Outcome outcome, const Observation& observation);

}  // namespace passdiff::interp
