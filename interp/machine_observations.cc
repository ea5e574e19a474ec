// What the other invocations and the outside world see: barriers, volatile stores, and the exit.
#include "interp/machine.h"

namespace passdiff::interp {
namespace {

// An output that is narrower than a word is zero-extended, and undefined as a whole or not at all.
Cell AsOutputWord(const Cell& cell, unsigned first, unsigned bytes) {
  if (bytes == 4) return cell;
  const Cell part = ExtractBytes(cell, first, bytes);
  return {part.bits, Smear(part.marks)};
}

}  // namespace

void Machine::Barrier(const ir::Instruction& in) {
  const ir::Modes modes = in.modes & ir::kCoherentModes;
  if (modes.empty() || options_.alone) return;
  const bool releases = in.semantics().Has(ir::Semantic::kRelease);
  // Each lane pays for the words that it has written itself, whatever lanes run beside it.
  Words unreleased{};
  memory_.ForEachUnreleased(
      modes, [&](const StoredWord& stored) { unreleased -= Expand(AnyByte(stored.unreleased)); });
  for (const unsigned lane : EachLane{active_}) {
    Spend((releases ? kFuelPerLogEntry : 1) * (unreleased[lane] + uint64_t{1}), 1U << lane);
  }
  if (releases) {
    memory_.ForEachUnreleased(modes, [&](const StoredWord& stored) {
      if ((AnyByte(stored.unreleased) & active_) != 0) See(stored);
    });
    const Event event = {.is_release = true, .released = record_->CloseSnapshot()};
    for (const unsigned lane : EachLane{active_}) record_->events[lane].push_back(event);
    memory_.Release(modes, active_ | (kAllLanes & ~alive_));
  }
  if (in.semantics().Has(ir::Semantic::kAcquire)) memory_.Acquire(modes, active_);
}

void Machine::LogVolatileStore(const Region& region, uint32_t offset, unsigned bytes,
                               const Cell& value, LaneMask lanes) {
  lanes &= active_;
  for (const unsigned lane : EachLane{lanes}) {
    for (unsigned byte = 0; byte < bytes; ++byte) {
      record_->events[lane].push_back(
          {.defined = (value.marks[kUndefined] >> (8 * byte + lane) & 1) == 0,
           .value = static_cast<uint8_t>(value.bits[lane] >> (8 * byte)),
           .slot = region.slot,
           .offset = offset + byte});
    }
  }
  Spend(kFuelPerLogEntry * bytes, lanes);
}

void Machine::See(const StoredWord& stored) {
  const Region& region = memory_.region(stored.region);
  if (!region.observed) return;
  record_->words.push_back({.slot = region.slot,
                            .word = stored.word,
                            .written = stored.written,
                            .value = memory_.Current(stored),
                            .unwritten = memory_.Unwritten(stored)});
}

void Machine::SeeOutputs() {
  for (const InterfaceWord& output : objects_.outputs()) {
    const StoredWord* stored =
        memory_.Find(objects_[output.variable.index()].region, output.offset / 4);
    if (stored == nullptr) continue;
    const unsigned first = output.offset % 4;
    record_->words.push_back(
        {.slot = output.slot,
         .word = output.word,
         .origin = output.origin,
         .written = stored->written >> (8 * first) & LowBytes(output.bytes),
         .value = AsOutputWord(stored->cell, first, output.bytes),
         .unwritten = AsOutputWord(objects_.Unwritten(output), 0, output.bytes)});
  }
}

void Machine::Finish() {
  for (const Region& region : memory_.regions()) {
    if (region.reordered == 0) continue;
    Fail(region.reordered & memory_.Changed(region), Outcome::kForbiddenAlias);
  }
  for (const StoredWord& stored : memory_.touched()) {
    const Region& region = memory_.region(stored.region);
    if (region.contents == Region::Contents::kBound && stored.written != 0) See(stored);
  }
  SeeOutputs();
  record_->at_exit = record_->CloseSnapshot();
}

}  // namespace passdiff::interp
