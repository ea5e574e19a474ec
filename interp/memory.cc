#include "interp/memory.h"

#include <cstring>

#include "ir/limits.h"

namespace passdiff::interp {
namespace {

// Buffers that no variable declares, registers and lowered data come on top of the variables.
constexpr uint64_t kMaxWords = 2 * uint64_t{ir::kMaxMemoryBytes} / 4;

constexpr uint32_t WordsIn(uint32_t bytes) { return bytes / 4 + (bytes % 4 != 0 ? 1 : 0); }

uint32_t WordAt(const std::vector<uint8_t>& bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

}  // namespace

void Memory::Reset(const Feed& feed, const Bindings& bindings) {
  for (const StoredWord& stored : words_) {
    positions_[regions_[stored.region].first_word + stored.word] = 0;
  }
  feed_ = &feed;
  bindings_ = &bindings;
  regions_.clear();
  words_.clear();
  for (std::vector<uint32_t>& positions : unreleased_) positions.clear();
  image_bytes_.clear();
  image_undefined_.clear();
  if (drifted_) drifts_ = {};
  drifted_ = false;
}

bool Memory::Allocate() {
  uint64_t count = 0;
  for (Region& region : regions_) {
    region.first_word = static_cast<uint32_t>(count);
    count += WordsIn(region.size);
  }
  if (count > kMaxWords) return false;
  word_count_ = static_cast<uint32_t>(count);
  if (positions_.size() < count) positions_.resize(count);
  return true;
}

void Memory::StartImage(uint32_t region) {
  Region& target = regions_[region];
  target.contents = Region::Contents::kImage;
  target.image = static_cast<uint32_t>(image_bytes_.size());
  const size_t end = target.image + size_t{4} * WordsIn(target.size);
  image_bytes_.resize(end);
  image_undefined_.resize(end, kAllLanes);
}

void Memory::SetImage(uint32_t region, uint32_t offset, const void* bytes, size_t count) {
  const size_t start = size_t{regions_[region].image} + offset;
  std::memcpy(&image_bytes_[start], bytes, count);
  std::memset(&image_undefined_[start], 0, count);
}

void Memory::Refresh(uint32_t region) {
  for (uint32_t word = 0; word < WordsIn(regions_[region].size); ++word) {
    if (StoredWord* stored = Find(region, word)) stored->cell = Initial(region, word);
  }
}

Cell Memory::Initial(uint32_t region, uint32_t word) const {
  const Region& source = regions_[region];
  if (source.contents == Region::Contents::kBound) return {bindings_->Read(region, word), Marks{}};
  // What is observed starts the same in every shader of the case.
  Cell cell =
      feed_->Undefined((source.observed ? ~source.slot.index << 16 : source.first_word) + word);
  if (source.contents == Region::Contents::kImage) {
    const size_t offset = source.image + size_t{4} * word;
    const ByteMask undefined = WordAt(image_undefined_, offset);
    cell.bits = (cell.bits & undefined) | WordAt(image_bytes_, offset);
    cell.marks[kUndefined] = undefined;
  }
  return cell;
}

StoredWord& Memory::Materialize(uint32_t region, uint32_t word) {
  StoredWord& stored = words_.emplace_back();
  stored.cell = Initial(region, word);
  stored.region = region;
  stored.word = word;
  positions_[regions_[region].first_word + word] = static_cast<uint32_t>(words_.size());
  return stored;
}

// All bytes of a word flip alike, so that a pass may lay out shared variables anew. Where none
// does, the flips also vary from word to word, so that a copy and its source part ways.
Cell Memory::Drifted(const Cell& cell, uint32_t region, uint32_t word) const {
  const Region& source = regions_[region];
  if (!source.contended) return cell;
  const Words& flips = drifts_[CoherentIndex(source.mode)].flips;
  const unsigned turn = source.observed ? (word + word / 7 + 3 * source.slot.index) % 7 + 1 : 8;
  return {cell.bits ^ (flips << turn | flips >> (32 - turn)), cell.marks};
}

void Memory::Preset(uint32_t region, uint32_t offset, unsigned bytes, const Cell& value) {
  Put(Touch(region, offset / 4), offset, bytes, value, kAllLanes);
}

LaneMask Memory::Changed(const Region& region) const {
  if (!region.contended) return region.written;
  return region.written | Where(drifts_[CoherentIndex(region.mode)].barriers != 0);
}

void Memory::Release(ir::Modes modes, LaneMask lanes) {
  for (const ir::Mode mode : modes) {
    std::erase_if(unreleased_[CoherentIndex(mode)], [&](uint32_t position) {
      return (words_[position].unreleased &= ~EveryByte(lanes)) == 0;
    });
  }
}

void Memory::Acquire(ir::Modes modes, LaneMask lanes) {
  drifted_ = true;
  for (const ir::Mode mode : modes& ir::kCoherentModes) {
    Drift& drift = drifts_[CoherentIndex(mode)];
    drift.barriers -= Expand(lanes);
    // The flips are never none, and repeat only after 255 barriers.
    const Words byte = (feed_->keys() % 255 + drift.barriers * 97) % 255 + 1;
    Blend(drift.flips, byte * 0x01010101U, lanes);
  }
  ForEachUnreleased(modes, [&](StoredWord& stored) {
    const ByteMask lost = stored.unreleased & EveryByte(lanes);
    stored.cell.marks[kUndefined] |= lost;
    stored.cell.marks[kPointer] &= ~lost;
  });
}

}  // namespace passdiff::interp
