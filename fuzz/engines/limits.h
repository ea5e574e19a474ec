#pragma once

#include <cstddef>
#include <string_view>

namespace passdiff::fuzz {

// The largest encoded case that an engine gets, which is AFL++'s limit.
inline constexpr size_t kMaxEngineBytes = 1 << 20;

// A string of up to that size, for shared memory. A longer one is cut.
struct EngineBytes {
  size_t size;
  char data[kMaxEngineBytes];

  std::string_view get() const { return {data, size}; }
  void set(std::string_view bytes) { size = bytes.copy(data, sizeof(data)); }
};

}  // namespace passdiff::fuzz
