// A user's module cannot be edited, so a reduction starts from an export that fails as it does.
#pragma once

#include <functional>
#include <optional>

#include "ir/case.h"

namespace passdiff::fuzz {

// The case without its module, under the first idioms for which `fails` holds. SPIR-V has no form
// for opaque operations, so constants may take their place.
std::optional<ir::Case> Detach(const ir::Case& test_case,
                               const std::function<bool(const ir::Case&)>& fails);

}  // namespace passdiff::fuzz
