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
  // The lanes that have changed it, and those that have promised that nothing does.
  LaneMask changed = 0;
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
  // Calls `visit(stored_word)` for each word of contended memory that some lane has written.
  template <typename Visit>
  void ForEachContendedWrite(const Visit& visit) {
    for (const uint32_t position : contended_writes_) visit(words_[position]);
  }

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
  static unsigned DriftIndex(ir::Mode mode) {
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
  std::vector<uint32_t> contended_writes_;  // Positions in `words_`.
  std::vector<uint8_t> image_bytes_;
  std::vector<uint8_t> image_undefined_;  // A lane mask for each of those.
  std::array<Drift, 3> drifts_;           // Of buffer, shared and global memory.
  bool drifted_ = false;
};

}  // namespace passdiff::interp
