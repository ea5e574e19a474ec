// `--pass`, for the commands that work on one failure.
#pragma once

#include "cli/command.h"
#include "fuzz/isolate/checker.h"
#include "ir/case.h"

namespace passdiff::cli {

inline constexpr Option kPassOption = {
    "--pass", Option::Count::kOptional, "PASS",
    "The pipeline, in place of the case's own; a compiler's name means its first pass that fails"};

// Throws InputError if that leaves the case with no pipeline.
void ApplyPassOption(const Arguments& arguments, fuzz::Checker& checker, ir::Case& test_case);

}  // namespace passdiff::cli
