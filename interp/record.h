// What the outside world sees of one run of a group of lanes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interp/interface.h"
#include "interp/interpreter.h"
#include "interp/lanes.h"

namespace passdiff::interp {

struct SeenWord {
  ir::Slot slot;
  uint32_t word = 0;
  uint32_t origin = 0;  // As in InterfaceWord.
  ByteMask written = 0;
  Cell value;
  Cell unwritten;  // What it would hold now had the shader never written it.
};

// A range of Record::order. At exit it has every word that some lane has written, and at a release
// those written since the last.
struct Snapshot {
  uint32_t first = 0;
  uint32_t count = 0;
};

// A barrier that releases, or one byte of a volatile store. Bytes do not depend on how a pass
// splits or retypes the store.
struct Event {
  bool is_release = false;
  bool defined = false;
  uint8_t value = 0;
  ir::Slot slot;
  uint32_t offset = 0;
  // On the first byte of a volatile copy: how many it has. They may be stored in any order.
  uint32_t unordered = 0;
  Snapshot released;
};

struct Record {
  struct Key {
    uint64_t slot = 0;
    uint64_t word = 0;
    uint32_t position = 0;  // In `words`.

    bool operator<(const Key& other) const {
      return slot != other.slot ? slot < other.slot : word < other.word;
    }
  };

  std::array<Outcome, kLanes> outcomes{};
  LaneMask conclusive = 0;
  LaneMask discarded = 0;
  LaneMask strayed = 0;  // Those that have read through an undefined or out-of-bounds pointer.
  Words steps{};
  std::array<std::vector<Event>, kLanes> events;
  Snapshot at_exit;
  std::vector<SeenWord> words;
  std::vector<Key> order;  // Sorted within each snapshot.

  void Reset(LaneMask lanes);
  // Marks the lane's events from `first` on as the bytes of one copy.
  void LeaveUnordered(unsigned lane, size_t first);
  // Makes a snapshot of the words that were added since the last one.
  Snapshot CloseSnapshot();
  std::span<const Key> KeysOf(Snapshot snapshot) const {
    return std::span(order).subspan(snapshot.first, snapshot.count);
  }
  // The conclusive lanes for which a word at exit counts.
  LaneMask LanesSeeing(const SeenWord& word) const {
    return word.slot.space == ir::Space::kBuffer ? conclusive : conclusive & ~discarded;
  }
};

// The first way in which `after` fails to refine `reference`. The mismatch's input is a lane.
std::optional<Mismatch> FindMismatch(const Record& reference, const Record& after);
// Both lists are sorted.
std::optional<Mismatch> FindMismatch(std::span<const Declaration> reference,
                                     std::span<const Declaration> after);

}  // namespace passdiff::interp
