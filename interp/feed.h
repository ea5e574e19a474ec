// The inputs of one group of lanes, as words.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interp/lanes.h"
#include "ir/inputs.h"

namespace passdiff::interp {

// The words that go into one slot.
class Source {
 public:
  Source(std::span<const ir::Input> inputs, ir::Slot slot);

  Words Read(uint32_t word) const;
  // The word as a bool in memory. A given word is true unless it is 0; half of the made-up ones
  // are.
  Words ReadBool(uint32_t word) const;
  // The words that the first input gives; null if it does not name the slot.
  const std::vector<uint32_t>* given() const { return given_[0]; }

 private:
  std::array<ir::SeededWords, kLanes> seeded_;
  std::array<const std::vector<uint32_t>*, kLanes> given_{};
  LaneMask giving_ = 0;
};

class Feed {
 public:
  // Takes as many of the first inputs as can run together: their buffers have the same lengths.
  void Reset(std::span<const ir::Input> inputs);

  size_t size() const { return inputs_.size(); }
  LaneMask lanes() const { return static_cast<LaneMask>(ir::LowBits(inputs_.size())); }
  Source Open(ir::Slot slot) const { return {inputs_, slot}; }

  // A hash of each input's contents.
  const Words& keys() const { return keys_; }
  // The bits that stand in for undefined ones at some place.
  Cell Undefined(uint32_t place) const {
    return {keys_ ^ (place + 1) * 0x9e3779b1U, Marks{EveryByte(kAllLanes)}};
  }

 private:
  std::span<const ir::Input> inputs_;
  Words keys_{};
};

}  // namespace passdiff::interp
