// The one way in for the files that users name.
#pragma once

#include <string>
#include <vector>

#include "ir/case.h"
#include "ir/input_error.h"

namespace passdiff::cli {

struct LoadedCase {
  std::string entry_point;  // Empty unless the file has several.
  ir::Case test_case;
  std::string unsupported;  // Why passdiff cannot express it, if it cannot.
};

// Reads a case or a shader in any form that this build knows: one case for each entry point. Throws
// InputError.
std::vector<LoadedCase> LoadCases(const std::string& path);

// The first of them. Throws InputError also if that is unsupported.
ir::Case LoadCase(const std::string& path);

// The paths, with each folder replaced by the cases in and below it, in order. It tells those by
// their names and first bytes. Throws InputError if that leaves nothing.
std::vector<std::string> FindCases(const std::vector<std::string>& paths);

}  // namespace passdiff::cli
