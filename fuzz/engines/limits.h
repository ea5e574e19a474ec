#pragma once

#include <cstddef>

namespace passdiff::fuzz {

// The largest encoded case that an engine gets, which is AFL++'s limit.
inline constexpr size_t kMaxEngineBytes = 1 << 20;

}  // namespace passdiff::fuzz
