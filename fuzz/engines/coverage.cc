#include "fuzz/engines/coverage.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "fuzz/process/message.h"

// The linker defines the bounds of the section that holds the counters.
[[gnu::weak]] extern uint8_t counters_begin[] asm("__start___sancov_cntrs");
[[gnu::weak]] extern uint8_t counters_end[] asm("__stop___sancov_cntrs");

namespace passdiff::fuzz {
namespace {

// A bit for each of the ranges that both engines tell apart, by their least counts.
constexpr std::array<uint8_t, 256> kMagnitudes = [] {
  std::array<uint8_t, 256> magnitudes{};
  unsigned bit = 1;
  for (const unsigned least : {1, 2, 3, 4, 8, 16, 32, 128}) {
    std::fill(magnitudes.begin() + least, magnitudes.end(), bit);
    bit *= 2;
  }
  return magnitudes;
}();

// Most counters are 0, so this steps over them a word at a time.
template <typename Visit>
void ForEachHit(Visit visit) {
  const std::span<const uint8_t> counters = Counters();
  uint32_t edge = 0;
  for (; edge + 8 <= counters.size(); edge += 8) {
    uint64_t word = 0;
    std::memcpy(&word, &counters[edge], sizeof(word));
    while (word != 0) {
      const unsigned byte = std::countr_zero(word) / 8;
      visit(edge + byte, counters[edge + byte]);
      word &= ~(uint64_t{0xff} << 8 * byte);
    }
  }
  for (; edge < counters.size(); ++edge) {
    if (counters[edge] != 0) visit(edge, counters[edge]);
  }
}

}  // namespace

std::span<uint8_t> Counters() { return {counters_begin, counters_end}; }

void ClearCounters() { std::ranges::fill(Counters(), uint8_t{0}); }

std::string SaveCounters() {
  std::string saved;
  ForEachHit([&](uint32_t edge, uint8_t count) { saved += AsField(edge << 8 | count); });
  return saved;
}

void RestoreCounters(std::string_view saved) {
  ClearCounters();
  for (; !saved.empty(); saved.remove_prefix(sizeof(uint32_t))) {
    const auto hit = FromField<uint32_t>(saved);
    Counters()[hit >> 8] = hit;
  }
}

bool Coverage::Add() {
  bool gained = false;
  ForEachHit([&](uint32_t edge, uint8_t count) {
    const uint8_t bit = kMagnitudes[count];
    if ((magnitudes_[edge].load(std::memory_order_relaxed) & bit) != 0) return;
    gained |= (magnitudes_[edge].fetch_or(bit) & bit) == 0;
  });
  return gained;
}

uint64_t Coverage::CountEdges() const {
  return std::ranges::count_if(magnitudes_.span(), [](const auto& bits) { return bits != 0; });
}

}  // namespace passdiff::fuzz
