// Seeded choices. The standard distributions differ between libraries, and a seed must give the
// same cases everywhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "ir/bits.h"

namespace passdiff::fuzz {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(ir::Mix(seed, uint64_t{0})) {}

  uint64_t Bits() {
    state_ += 0xa0761d6478bd642f;
    const __uint128_t product = static_cast<__uint128_t>(state_) * (state_ ^ 0xe7037ed1a0b428db);
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }
  // From 0 up to but not including `count`.
  uint32_t Below(size_t count) { return static_cast<uint32_t>((Bits() >> 32) * count >> 32); }
  // From `low` to `high`, both included.
  uint32_t Between(uint32_t low, uint32_t high) { return low + Below(high - low + 1); }
  bool OneIn(uint32_t count) { return Below(count) == 0; }
  bool Percent(uint32_t chance) { return Below(100) < chance; }

  // An element of a range that is not empty.
  template <typename Range>
  decltype(auto) Pick(Range& range) {
    return *(std::begin(range) + Below(std::size(range)));
  }
  template <typename T>
  T OneOf(std::initializer_list<T> values) {
    return Pick(values);
  }

 private:
  uint64_t state_;
};

}  // namespace passdiff::fuzz
