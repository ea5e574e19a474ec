// The one way in for the files that users name.
#pragma once

#include <string>
#include <vector>

#include "ir/case.h"
#include "ir/input_error.h"

namespace passdiff::cli {

// The file is sound, but holds something that passdiff cannot express. `check` calls it
// unsupported.
class UnsupportedError : public ir::InputError {
 public:
  using ir::InputError::InputError;
};

// Reads a case or a shader in any form that this build knows. Throws InputError.
ir::Case LoadCase(const std::string& path);

// The paths, with each folder replaced by the cases in and below it, in order. It tells those by
// their names and first bytes. Throws InputError if that leaves nothing.
std::vector<std::string> FindCases(const std::vector<std::string>& paths);

}  // namespace passdiff::cli
