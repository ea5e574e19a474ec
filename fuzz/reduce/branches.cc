// Reductions that drop ifs and loops, or put an if's branches in its place.
#include "fuzz/reduce/constructs.h"
#include "fuzz/reduce/reductions.h"

namespace passdiff::fuzz {
namespace {

using ir::ValueId;

enum class Branch : uint8_t { kThen, kElse, kBoth };

void Flatten(Draft& draft, const ConstructPlace& place, Branch kept) {
  Patch& patch = draft.patch(place.function_id);
  patch.Remove(place.open, kept == Branch::kElse ? place.middle : place.open);
  patch.Remove(kept == Branch::kThen ? place.middle : place.close, place.close);
  patch.Remove(place.middle);
  const ValueId edge = kept == Branch::kThen ? place.middle : place.close;
  for (const ValueId phi : place.PhisAfter(place.close)) {
    if (const ValueId source = place.SourceOf(phi, edge, edge)) patch.Replace(phi, source);
  }
}

}  // namespace

void DropConstructs(Draft& draft) {
  ForEachConstruct(draft.shader(), [&](const ConstructPlace& place) {
    if (draft.Take()) draft.patch(place.function_id).Remove(place.open, place.close);
  });
}

// An if in a loop may go both ways, and is left to FlattenIf.
void FlattenToTakenBranch(Draft& draft) {
  ForEachConstruct(draft.shader(), [&](const ConstructPlace& place) {
    if (place.is_loop() || place.cfg[place.cfg.BlockOf(place.open)].loop || !draft.Take()) return;
    const ValueId condition = place.function.OperandValue(place.open, 0);
    const bool taken = draft.values().Of(place.function_id, condition)[0] != 0;
    Flatten(draft, place, taken ? Branch::kThen : Branch::kElse);
  });
}

void FlattenIf(Draft& draft) {
  ForEachConstruct(draft.shader(), [&](const ConstructPlace& place) {
    if (place.is_loop()) return;
    for (const Branch kept : {Branch::kThen, Branch::kElse, Branch::kBoth}) {
      if (draft.Take()) Flatten(draft, place, kept);
    }
  });
}

}  // namespace passdiff::fuzz
