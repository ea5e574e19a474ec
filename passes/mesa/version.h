// The rules that differ between the versions of Mesa. shims.h has the differences in its API.
#pragma once

#include "mesa_version.h"

namespace passdiff::passes::mesa {

inline constexpr int kVersion = PASSDIFF_MESA_MAJOR * 100 + PASSDIFF_MESA_MINOR;

// A `continue` is valid only in a loop that has a continue construct.
inline constexpr bool kContinueNeedsConstruct = kVersion >= 2601;
inline constexpr bool kShrinksSharedVariables = kVersion > 2500;

}  // namespace passdiff::passes::mesa
