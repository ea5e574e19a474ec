#include "interp/record.h"

#include <algorithm>
#include <tuple>

namespace passdiff::interp {
namespace {

using Keys = std::span<const Record::Key>;

std::optional<Mismatch> CompareWord(const SeenWord& where, const Cell& expected, const Cell& actual,
                                    LaneMask lanes) {
  for (const unsigned lane : EachLane{Where(expected.bits != actual.bits) & lanes}) {
    const uint32_t defined = ~BitsOfLane(expected.marks[kUndefined], lane);
    if (((expected.bits[lane] ^ actual.bits[lane]) & defined) == 0) continue;
    return Mismatch{.input = lane,
                    .slot = where.slot,
                    .word = where.word,
                    .expected = expected.bits[lane] & defined,
                    .actual = actual.bits[lane] & defined,
                    .defined = defined};
  }
  return std::nullopt;
}

// Takes the keys that equal `key` off the front.
Keys TakeEqual(Keys& keys, const Record::Key& key) {
  size_t count = 0;
  while (count < keys.size() && !(key < keys[count])) ++count;
  const Keys equal = keys.first(count);
  keys = keys.subspan(count);
  return equal;
}

// One run at one moment.
struct Moment {
  const Record& record;
  Snapshot snapshot;
  std::span<const Event> earlier;  // Their snapshots hold the written words that this one lacks.
};

// What a run holds in a word that only the other run's snapshot lists.
Cell Unlisted(const Moment& moment, const Record::Key& key, const SeenWord& listed) {
  for (size_t i = moment.earlier.size(); i-- > 0;) {
    const Keys keys = moment.record.KeysOf(moment.earlier[i].released);
    const auto found = std::lower_bound(keys.begin(), keys.end(), key);
    if (found == keys.end() || key < *found) continue;
    // The other invocations have flipped the same bits since then as in an unwritten word.
    const SeenWord& last = moment.record.words[found->position];
    return {last.value.bits ^ last.unwritten.bits ^ listed.unwritten.bits, last.value.marks};
  }
  return listed.unwritten;
}

// Several outputs may claim one word. Then each is compared with the one that starts where it does.
const Cell& Counterpart(const SeenWord& word, const Record& after, Keys candidates) {
  for (const Record::Key& key : candidates) {
    if (after.words[key.position].origin == word.origin) return after.words[key.position].value;
  }
  return after.words[candidates[0].position].value;
}

std::optional<Mismatch> CompareSnapshots(const Moment& reference, const Moment& after,
                                         LaneMask lanes) {
  Keys expected = reference.record.KeysOf(reference.snapshot);
  Keys actual = after.record.KeysOf(after.snapshot);
  while (!expected.empty() || !actual.empty()) {
    const bool only_after = expected.empty() || (!actual.empty() && actual[0] < expected[0]);
    const Record::Key key = only_after ? actual[0] : expected[0];
    const Keys candidates = TakeEqual(actual, key);
    for (const Record::Key& listed : only_after ? candidates : TakeEqual(expected, key)) {
      const SeenWord& word = (only_after ? after : reference).record.words[listed.position];
      const LaneMask seeing = lanes & reference.record.LanesSeeing(word);
      std::optional<Mismatch> mismatch;
      if (only_after) {
        mismatch = CompareWord(word, Unlisted(reference, key, word), word.value, seeing);
      } else if (candidates.empty()) {
        mismatch = CompareWord(word, word.value, Unlisted(after, key, word), seeing);
      } else {
        mismatch =
            CompareWord(word, word.value, Counterpart(word, after.record, candidates), seeing);
      }
      if (mismatch) return mismatch;
    }
  }
  return std::nullopt;
}

// With no defined bits, it says that the event is missing, new or out of order.
Mismatch AtEvent(const Event& event, unsigned lane) {
  return {.input = lane, .slot = event.slot, .word = event.offset / 4, .defined = 0};
}

std::optional<Mismatch> CompareEvents(const Record& reference, const Record& after, unsigned lane) {
  const std::vector<Event>& expected = reference.events[lane];
  const std::vector<Event>& actual = after.events[lane];
  std::vector<Event> sorted;  // What the other run has in the place of the last copy.
  size_t copy_start = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    const Event& event = expected[i];
    if (i == actual.size() || event.unordered > actual.size() - i) return AtEvent(event, lane);
    if (event.unordered != 0) {
      const std::span stores = std::span(actual).subspan(i, event.unordered);
      sorted.assign(stores.begin(), stores.end());
      std::ranges::sort(sorted, {}, &Event::offset);
      copy_start = i;
    }
    const Event& other = i - copy_start < sorted.size() ? sorted[i - copy_start] : actual[i];
    if (event.is_release != other.is_release || event.slot != other.slot ||
        event.offset != other.offset) {
      return AtEvent(event.is_release ? other : event, lane);
    }
    if (event.is_release) {
      if (const std::optional<Mismatch> mismatch =
              CompareSnapshots({reference, event.released, std::span(expected).first(i)},
                               {after, other.released, std::span(actual).first(i)}, 1U << lane)) {
        return mismatch;
      }
    } else if (event.defined && event.value != other.value) {
      const unsigned shift = event.offset % 4 * 8;
      Mismatch mismatch = AtEvent(event, lane);
      mismatch.expected = uint32_t{event.value} << shift;
      mismatch.actual = uint32_t{other.value} << shift;
      mismatch.defined = 0xffU << shift;
      return mismatch;
    }
  }
  if (actual.size() > expected.size()) return AtEvent(actual[expected.size()], lane);
  return std::nullopt;
}

}  // namespace

void Record::Reset(LaneMask lanes) {
  outcomes = {};
  conclusive = lanes;
  discarded = 0;
  strayed = 0;
  steps = Words{};
  for (std::vector<Event>& list : events) list.clear();
  at_exit = {};
  words.clear();
  order.clear();
}

void Record::LeaveUnordered(unsigned lane, size_t first) {
  const std::span stores = std::span(events[lane]).subspan(first);
  if (stores.empty()) return;
  std::ranges::sort(stores, {}, &Event::offset);
  stores.front().unordered = stores.size();
}

Snapshot Record::CloseSnapshot() {
  const auto first = static_cast<uint32_t>(order.size());
  for (uint32_t i = first; i < words.size(); ++i) {
    const ir::Slot slot = words[i].slot;
    order.push_back({.slot = static_cast<uint64_t>(slot.space) << 32 | slot.set,
                     .word = uint64_t{slot.index} << 32 | words[i].word,
                     .position = i});
  }
  std::sort(order.begin() + first, order.end());
  return {first, static_cast<uint32_t>(order.size()) - first};
}

std::optional<Mismatch> FindMismatch(const Record& reference, const Record& after) {
  const LaneMask lanes = reference.conclusive;
  if (const LaneMask failed = lanes & ~after.conclusive) {
    const unsigned lane = FirstLane(failed);
    return Mismatch{
        .kind = Mismatch::Kind::kOutcome, .input = lane, .outcome = after.outcomes[lane]};
  }
  if (const LaneMask differing = lanes & (reference.discarded ^ after.discarded)) {
    const unsigned lane = FirstLane(differing);
    return Mismatch{.kind = Mismatch::Kind::kDiscard,
                    .input = lane,
                    .expected = reference.discarded >> lane & 1,
                    .actual = after.discarded >> lane & 1};
  }
  if (const std::optional<Mismatch> mismatch =
          CompareSnapshots({reference, reference.at_exit, {}}, {after, after.at_exit, {}}, lanes)) {
    return mismatch;
  }
  for (const unsigned lane : EachLane{lanes}) {
    if (std::optional<Mismatch> mismatch = CompareEvents(reference, after, lane)) {
      mismatch->kind = Mismatch::Kind::kEvent;
      return mismatch;
    }
  }
  return std::nullopt;
}

std::optional<Mismatch> FindMismatch(std::span<const Declaration> reference,
                                     std::span<const Declaration> after) {
  const auto start = [](const Declaration& d) { return std::tuple(d.is_output, d.slot, d.word); };
  for (const Declaration& declaration : after) {
    if (std::ranges::binary_search(reference, declaration)) continue;
    const auto before = std::ranges::equal_range(reference, start(declaration), {}, start);
    if (before.empty()) continue;
    return Mismatch{.kind = Mismatch::Kind::kInterface,
                    .slot = declaration.slot,
                    .word = declaration.word,
                    .expected = before.front().traits,
                    .actual = declaration.traits};
  }
  return std::nullopt;
}

}  // namespace passdiff::interp
