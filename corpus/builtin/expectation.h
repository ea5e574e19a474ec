// The tests of the built-in passes: `.sir` files that end in a note `expected`, which holds the
// shader after the pipeline, or the word `unchanged`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/case.h"

namespace passdiff::corpus {

inline constexpr std::string_view kUnchanged = "unchanged";

// The paths of the tests, from the top of the project, which is the working directory.
std::vector<std::string> BuiltinTestFiles();

// Runs the pipeline, and returns what the note should say. Throws InputError if a pass fails.
std::string ActualResult(const ir::Case& test_case);

}  // namespace passdiff::corpus
