// What a shader is run on. Inputs are keyed as the outside world sees them, not by variable, so
// they hold whatever a pass does to the variables.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "ir/bits.h"

namespace passdiff::ir {

enum class Space : uint8_t {
  kBuffer,         // Storage and uniform buffers and global memory, by set and binding.
  kLocation,       // Inputs or outputs: four words a location.
  kBuiltin,        // By the number of the Builtin.
  kUniform,        // Loose uniforms by location, in their natural layout.
  kPushConstants,  // There is only index 0.
  kFramebuffer,    // What a framebuffer-fetch output starts as, by location.
};

// One run of words that goes into a shader or comes out of it.
struct Slot {
  Space space = Space::kBuffer;
  uint32_t set = 0;
  uint32_t index = 0;

  auto operator<=>(const Slot&) const = default;
};

struct SlotWords {
  Slot slot;
  std::vector<uint32_t> words;  // From the start. They also give a runtime-sized array its length.

  bool operator==(const SlotWords&) const = default;
};

// One input vector. Each word that `given` leaves out is made up from the seed; with seed 0 it is
// 0.
struct Input {
  uint64_t seed = 0;
  std::vector<SlotWords> given;

  bool operator==(const Input&) const = default;
};

// Two bindings with one buffer behind them: `alias` reads and writes the memory of `target`.
struct Alias {
  Slot alias;
  Slot target;

  bool operator==(const Alias&) const = default;
};

struct Inputs {
  std::vector<Input> vectors;
  std::vector<Alias> aliases;  // The same for every vector.

  bool operator==(const Inputs&) const = default;
};

// The words that a seed makes up for one slot. Stored cases depend on them, so they never change.
class SeededWords {
 public:
  constexpr SeededWords(uint64_t seed, Slot slot)
      : key_(static_cast<uint32_t>(
            Mix(Mix(seed, static_cast<uint64_t>(slot.space) << 32 | slot.set), slot.index))),
        mask_(seed == 0 ? 0 : UINT32_MAX) {}

  // A quarter are below 8, so that comparisons and indices meet. The rest are random bits.
  constexpr uint32_t operator[](uint32_t word) const {
    uint32_t x = (key_ + word) * 0x9e3779b1U;
    x = (x ^ (x >> 15)) * 0x85ebca6bU;
    x ^= x >> 13;
    return ((x & 0x300) == 0 ? x & 7 : x) & mask_;
  }

 private:
  uint32_t key_;
  uint32_t mask_;
};

inline constexpr unsigned kDefaultInputCount = 8;

// Replaces `inputs` with `count` vectors that follow from `seed`.
void MakeUpInputs(uint64_t seed, Inputs& inputs, unsigned count = kDefaultInputCount);

}  // namespace passdiff::ir
