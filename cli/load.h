// The one way in for the files that users name.
#pragma once

#include <string>

#include "ir/case.h"

namespace passdiff::cli {

// Reads a case or a shader in any form that this build knows. Throws InputError.
ir::Case LoadCase(const std::string& path);

// Whether a file that lies in a folder of cases is one, going by its name and first bytes.
bool LooksLikeCase(const std::string& path);

}  // namespace passdiff::cli
