// The memory through which the custom mutator, inside afl-fuzz, reaches the runner's mutator.
// afl-fuzz and the runner take turns, so it needs no lock.
#pragma once

#include <cstdint>
#include <string_view>

#include "fuzz/engines/limits.h"

namespace passdiff::fuzz {

// Holds the number of the file descriptor to map.
inline constexpr const char* kAflMailboxVariable = "PASSDIFF_AFL_MAILBOX";

struct AflMailbox {
  struct Slot {
    uint32_t size;
    char bytes[kMaxEngineBytes];

    std::string_view get() const { return {bytes, size}; }
    void set(std::string_view value) { size = value.copy(bytes, sizeof(bytes)); }
  };

  // The runner makes each case one turn ahead, from the parents that afl-fuzz chose last. That
  // saves a round trip for each case.
  Slot parent;
  Slot other;
  Slot next;

  // These outlive a runner.
  uint64_t imported;  // Entries of the corpus.
  bool answer_owed;
};

}  // namespace passdiff::fuzz
