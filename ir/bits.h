// Bit-level helpers that the whole project shares.
#pragma once

#include <cstdint>
#include <string_view>

namespace passdiff::ir {

// The low `count` bits set, for a count from 0 to 64.
constexpr uint64_t LowBits(unsigned count) {
  return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1;
}

// Reads the low `bits` bits of `value` as a signed number.
constexpr int64_t SignExtend(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

constexpr uint64_t AlignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

// Folds `value` into `hash`. Stored inputs and finding ids depend on it, so it never changes.
constexpr uint64_t Mix(uint64_t hash, uint64_t value) {
  uint64_t x = (hash + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9 ^ value;
  x = (x ^ (x >> 32)) * 0x94d049bb133111eb;
  return x ^ (x >> 29);
}

constexpr uint64_t Mix(uint64_t hash, std::string_view text) {
  for (const char c : text) hash = Mix(hash, static_cast<unsigned char>(c));
  return Mix(hash, text.size());
}

}  // namespace passdiff::ir
