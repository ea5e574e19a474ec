// The memory of a group of lanes. A word gets its cell when it is first touched, so a run costs
// what it accesses and not what the shader declares.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interp/bindings.h"
#include "interp/feed.h"
#include "interp/lanes.h"
#include "ir/variable.h"

namespace passdiff::interp {

// A run of bytes that nothing else overlaps.
struct Region {
  enum class Contents : uint8_t {
    kUndefined,
    kBound,  // Those of the binding with the region's own number.
    kImage,  // The same in every lane.
  };

  ir::Mode mode = ir::Mode::kFunction;
  Contents contents = Contents::kUndefined;
  bool contended = false;  // Other invocations read and write it.
  bool observed = false;   // It is contended, and `slot` names it in every shader of the case.
  bool aliased = false;
  ir::Slot slot;
  uint32_t size = 0;
  uint32_t first_word = 0;  // Among the words of all regions.
  uint32_t image = 0;       // Where its image starts.
  // The lanes that have written it, and those that have promised that it never changes.
  LaneMask written = 0;
  LaneMask reordered = 0;
};

struct StoredWord {
  Cell cell;
  uint32_t region = 0;
  uint32_t word = 0;
  ByteMask written = 0;
  ByteMask unreleased = 0;
};

class Memory {
 public:
  // Starts again with no regions.
  void Reset(const Feed& feed, const Bindings& bindings);
  uint32_t AddRegion(const Region& region) {
    regions_.push_back(region);
    return static_cast<uint32_t>(regions_.size() - 1);
  }
  // Ends the adding and resizing of regions. False if they are too large to run.
  bool Allocate();

  Region& region(uint32_t index) { return regions_[index]; }
  const Region& region(uint32_t index) const { return regions_[index]; }
  std::span<const Region> regions() const { return regions_; }
  uint32_t word_count() const { return word_count_; }

  // Gives an untouched region an image, in which every byte is undefined until it is set.
  void StartImage(uint32_t region);
  void SetImage(uint32_t region, uint32_t offset, const void* bytes, size_t count);
  // Takes a region back to its initial contents.
  void Refresh(uint32_t region);

  // An access is of 1, 2 or 4 bytes, aligned, and in bounds.
  Cell Read(uint32_t region, uint32_t offset, unsigned bytes) {
    const Cell cell = Current(Touch(region, offset / 4));
    return bytes == 4 ? cell : ExtractBytes(cell, offset % 4, bytes);
  }
  void Write(uint32_t region, uint32_t offset, unsigned bytes, const Cell& value, LaneMask lanes);
  // Sets initial contents in all lanes.
  void Preset(uint32_t region, uint32_t offset, unsigned bytes, const Cell& value);

  // Null if the word is untouched.
  StoredWord* Find(uint32_t region, uint32_t word) {
    const uint32_t position = positions_[regions_[region].first_word + word];
    return position == 0 ? nullptr : &words_[position - 1];
  }
  // What a load of the word gives, and what it would give had the shader never written it.
  Cell Current(const StoredWord& stored) const {
    return drifted_ ? Drifted(stored.cell, stored.region, stored.word) : stored.cell;
  }
  Cell Unwritten(const StoredWord& stored) const {
    return Drifted(Initial(stored.region, stored.word), stored.region, stored.word);
  }
  std::span<const StoredWord> touched() const { return words_; }
  // Calls `visit(stored_word)` for each word of these modes that some lane has written since it
  // last released them.
  template <typename Visit>
  void ForEachUnreleased(ir::Modes modes, const Visit& visit) {
    for (const ir::Mode mode : modes) {
      for (const uint32_t position : unreleased_[CoherentIndex(mode)]) visit(words_[position]);
    }
  }
  // The lanes in which the shader or the others have changed a region.
  LaneMask Changed(const Region& region) const;

  // The modes are coherent ones.
  void Release(ir::Modes modes, LaneMask lanes);
  // Lets the other invocations change memory.
  void Acquire(ir::Modes modes, LaneMask lanes);

 private:
  // What the others have done to the memory of one mode. They flip bits, so cells hold their bits
  // with the flips so far undone, and a barrier need not visit them.
  struct Drift {
    Words flips{};
    Words barriers{};
  };
  static unsigned CoherentIndex(ir::Mode mode) {
    return static_cast<unsigned>(mode) - static_cast<unsigned>(ir::Mode::kBuffer);
  }

  StoredWord& Touch(uint32_t region, uint32_t word) {
    StoredWord* stored = Find(region, word);
    return stored != nullptr ? *stored : Materialize(region, word);
  }
  StoredWord& Materialize(uint32_t region, uint32_t word);
  Cell Initial(uint32_t region, uint32_t word) const;
  Cell Drifted(const Cell& cell, uint32_t region, uint32_t word) const;
  ByteMask Put(StoredWord& stored, uint32_t offset, unsigned bytes, const Cell& value,
               LaneMask lanes) const;

  const Feed* feed_ = nullptr;
  const Bindings* bindings_ = nullptr;
  std::vector<Region> regions_;
  uint32_t word_count_ = 0;
  std::vector<uint32_t> positions_;  // For each word, 1 more than its position in `words_`, or 0.
  std::vector<StoredWord> words_;
  std::vector<uint8_t> image_bytes_;
  std::vector<uint8_t> image_undefined_;  // A lane mask for each of those.
  // For buffer, shared and global memory.
  std::array<std::vector<uint32_t>, 3> unreleased_;  // Positions in `words_`.
  std::array<Drift, 3> drifts_;
  bool drifted_ = false;
};

inline ByteMask Memory::Put(StoredWord& stored, uint32_t offset, unsigned bytes, const Cell& value,
                            LaneMask lanes) const {
  const unsigned shift = offset % 4 * 8;
  const uint32_t bits = LowBytes(bytes) << shift;
  const ByteMask covered = EveryByte(lanes) & bits;
  Cell moved = {value.bits << shift, value.marks << shift};
  if (drifted_) moved = Drifted(moved, stored.region, stored.word);
  stored.cell.bits ^= (stored.cell.bits ^ moved.bits) & Expand(lanes) & bits;
  stored.cell.marks ^= (stored.cell.marks ^ moved.marks) & covered;
  return covered;
}

inline void Memory::Write(uint32_t region, uint32_t offset, unsigned bytes, const Cell& value,
                          LaneMask lanes) {
  StoredWord& stored = Touch(region, offset / 4);
  const ByteMask covered = Put(stored, offset, bytes, value, lanes);
  Region& target = regions_[region];
  if (target.contended && stored.unreleased == 0) {
    unreleased_[CoherentIndex(target.mode)].push_back(
        static_cast<uint32_t>(&stored - words_.data()));
  }
  target.written |= lanes;
  stored.written |= covered;
  stored.unreleased |= covered;
}

}  // namespace passdiff::interp
