// The edge counters of the passes under test. Nothing else is instrumented.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "fuzz/process/shared.h"

namespace passdiff::fuzz {

// One byte an edge.
std::span<uint8_t> Counters();
void ClearCounters();

// The counters that are not 0, packed. Restoring them shows an engine a case without running it.
std::string SaveCounters();
void RestoreCounters(std::string_view saved);

// What all the workers have reached: each edge, with the magnitudes of its count.
class Coverage {
 public:
  // Adds the counters. True if they held anything new.
  bool Add();
  uint64_t CountEdges() const;

 private:
  SharedArray<std::atomic<uint8_t>> magnitudes_{Counters().size()};
};

}  // namespace passdiff::fuzz
