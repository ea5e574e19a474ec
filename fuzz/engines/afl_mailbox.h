// The memory through which the custom mutator, inside afl-fuzz, reaches the runner's mutator.
// afl-fuzz and the runner take turns, so it needs no lock.
#pragma once

#include <cstdint>

#include "fuzz/engines/limits.h"

namespace passdiff::fuzz {

// Holds the number of the file descriptor to map.
inline constexpr const char* kAflMailboxVariable = "PASSDIFF_AFL_MAILBOX";

struct AflMailbox {
  // The runner makes each case one turn ahead, from the parents that afl-fuzz chose last. That
  // saves a round trip for each case.
  EngineBytes parent;
  EngineBytes other;
  EngineBytes next;

  // These outlive a runner.
  uint64_t imported;  // Entries of the corpus.
  bool answer_owed;
};

}  // namespace passdiff::fuzz
