// The derefs in scope that later accesses may share, by a key that is equal for equal derefs.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ir/id.h"

namespace passdiff::fuzz::generate {

class DerefCache {
 public:
  ir::ValueId Add(uint64_t key, ir::ValueId deref) {
    uint32_t& latest = latest_[BucketOf(key)];
    entries_.push_back({key, deref, latest});
    latest = entries_.size();
    return deref;
  }

  // Looks only among the latest derefs, so that a large shader also has equal ones far apart.
  ir::ValueId Find(uint64_t key) const {
    const size_t oldest = entries_.size() > kWindow ? entries_.size() - kWindow : 0;
    for (uint32_t at = latest_[BucketOf(key)]; at > oldest; at = entries_[at - 1].earlier) {
      if (entries_[at - 1].key == key) return entries_[at - 1].deref;
    }
    return {};
  }

  void DropFrom(ir::ValueId first) {
    for (; !entries_.empty() && entries_.back().deref >= first; entries_.pop_back()) {
      latest_[BucketOf(entries_.back().key)] = entries_.back().earlier;
    }
  }

 private:
  static constexpr size_t kWindow = 32;

  // Positions count from 1, and 0 is none.
  struct Entry {
    uint64_t key;
    ir::ValueId deref;
    uint32_t earlier;  // In its bucket.
  };

  static uint8_t BucketOf(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> 56; }

  std::vector<Entry> entries_;
  std::array<uint32_t, 256> latest_{};
};

}  // namespace passdiff::fuzz::generate
