#include "interp/feed.h"

#include <algorithm>
#include <utility>

namespace passdiff::interp {
namespace {

const std::vector<uint32_t>* GivenWords(const ir::Input& input, ir::Slot slot) {
  const auto found = std::ranges::find(input.given, slot, &ir::SlotWords::slot);
  return found == input.given.end() ? nullptr : &found->words;
}

template <size_t... Lane>
std::array<ir::SeededWords, kLanes> Seed(std::span<const ir::Input> inputs, ir::Slot slot,
                                         std::index_sequence<Lane...> /*lanes*/) {
  return {ir::SeededWords(Lane < inputs.size() ? inputs[Lane].seed : 0, slot)...};
}

// Whether `b` gives as many words as `a` for each buffer that `a` names.
bool KeepsLengths(const ir::Input& a, const ir::Input& b) {
  return std::ranges::all_of(a.given, [&](const ir::SlotWords& given) {
    if (given.slot.space != ir::Space::kBuffer) return true;
    const std::vector<uint32_t>* other = GivenWords(b, given.slot);
    return other != nullptr && other->size() == given.words.size();
  });
}

uint32_t KeyOf(const ir::Input& input) {
  uint64_t hash = ir::Mix(input.seed, input.given.size());
  for (const ir::SlotWords& given : input.given) {
    for (const uint32_t word : given.words) hash = ir::Mix(hash, word);
  }
  return static_cast<uint32_t>(hash);
}

}  // namespace

Source::Source(std::span<const ir::Input> inputs, ir::Slot slot)
    : seeded_(Seed(inputs, slot, std::make_index_sequence<kLanes>())) {
  for (unsigned lane = 0; lane < inputs.size(); ++lane) {
    given_[lane] = GivenWords(inputs[lane], slot);
    if (given_[lane] != nullptr) giving_ |= 1U << lane;
  }
}

Words Source::Read(uint32_t word) const {
  std::array<uint32_t, kLanes> words;
  for (unsigned lane = 0; lane < kLanes; ++lane) words[lane] = seeded_[lane][word];
  for (const unsigned lane : EachLane{giving_}) {
    if (word < given_[lane]->size()) words[lane] = (*given_[lane])[word];
  }
  return __builtin_bit_cast(Words, words);
}

Words Source::ReadBool(uint32_t word) const {
  Words significant = Splat(1);
  for (const unsigned lane : EachLane{giving_}) {
    if (word < given_[lane]->size()) significant[lane] = UINT32_MAX;
  }
  return (Read(word) & significant) != 0;
}

void Feed::Reset(std::span<const ir::Input> inputs) {
  unsigned count = 0;
  for (; count < kLanes && count < inputs.size(); ++count) {
    const ir::Input& input = inputs[count];
    if (count != 0 && !(KeepsLengths(inputs[0], input) && KeepsLengths(input, inputs[0]))) break;
    keys_[count] = KeyOf(input);
  }
  inputs_ = inputs.first(count);
}

}  // namespace passdiff::interp
