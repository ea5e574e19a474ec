// Reductions that turn an access into a plainer one.
#include "fuzz/reduce/reductions.h"
#include "ir/bits.h"

namespace passdiff::fuzz {
namespace {

using ir::Op;
using ir::ValueId;

// The patch, set to add what replaces the instruction.
Patch& InPlaceOf(Draft& draft, const Place& place) {
  Patch& patch = draft.patch(place);
  patch.InsertBefore(place.id);
  patch.Remove(place.id);
  return patch;
}

void ToLoad(Draft& draft, const Place& place) {
  if (!draft.Take()) return;
  Patch& patch = InPlaceOf(draft, place);
  patch.Replace(place.id, patch.Load(place.operand(0)));
}

bool StartsWithLeaf(const ir::TypeTable& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  if (type.is_struct() && type.length == 0) return false;
  return type.is_leaf() || StartsWithLeaf(types, types.Child(id, 0));
}

// The first leaf of the destination gets a constant.
void ToStore(Draft& draft, const Place& place) {
  const ir::TypeTable& types = draft.shader().types;
  const ir::Instruction& destination = place.function[place.operand(0)];
  if (!IsDeref(destination.op) || !StartsWithLeaf(types, destination.type)) return;
  for (const uint64_t value : {0, 1}) {
    if (!draft.Take()) continue;
    Patch& patch = InPlaceOf(draft, place);
    ValueId deref = place.operand(0);
    while (!types[patch[deref].type].is_leaf()) deref = patch.DerefChild(deref, 0);
    const ir::Shape shape = types[patch[deref].type].shape();
    patch.Store(deref, patch.Constant(shape.bits, std::vector(shape.components, value)));
  }
}

void ToElement(Draft& draft, const Place& place) {
  if (!draft.Take()) return;
  Patch& patch = InPlaceOf(draft, place);
  patch.Replace(place.id,
                patch.DerefArray(place.operand(0), patch.Constant(place.in.shape.bits, 0)));
}

}  // namespace

void SimplifyAccess(Draft& draft) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    switch (place.in.op) {
      case Op::kAtomicSwap:
        if (draft.Take()) {
          Patch& patch = InPlaceOf(draft, place);
          const ir::Instruction add = {.op = Op::kAtomic, .shape = place.in.shape};
          patch.Replace(place.id, patch.Add(add, {place.operand(0), place.operand(2)}));
        }
        [[fallthrough]];
      case Op::kAtomic:
        ToLoad(draft, place);
        return ToStore(draft, place);
      case Op::kMemcpy:
        if (draft.Take()) InPlaceOf(draft, place).Copy(place.operand(0), place.operand(1));
        return ToStore(draft, place);
      case Op::kCopy:
        return ToStore(draft, place);
      case Op::kInterpAtSample:
      case Op::kInterpAtOffset:
      case Op::kInterpAtVertex:
        if (draft.Take()) {
          Patch& patch = InPlaceOf(draft, place);
          const ir::Instruction centroid = {.op = Op::kInterpAtCentroid, .shape = place.in.shape};
          patch.Replace(place.id, patch.Add(centroid, {place.operand(0)}));
        }
        [[fallthrough]];
      case Op::kInterpAtCentroid:
        return ToLoad(draft, place);
      case Op::kTerminateIf:
      case Op::kDemoteIf:
        if (draft.Take()) {
          InPlaceOf(draft, place)
              .Add({.op = place.in.op == Op::kDemoteIf ? Op::kDemote : Op::kTerminate});
        }
        return;
      case Op::kDerefWildcard:
        return ToElement(draft, place);
      default:
        return;
    }
  });
}

void SimplifyAttributes(Draft& draft) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    const ir::Instruction& in = place.in;
    const auto edited = [&]() -> ir::Instruction& {
      return draft.edited_shader().functions[place.function_id][place.id];
    };
    for (const ir::Access access : in.access) {
      if (draft.Take()) edited().access -= access;
    }
    for (const ir::Access access : in.source_access) {
      if (draft.Take()) edited().source_access -= access;
    }
    if (in.align_mul != 0 && draft.Take()) edited().align_mul = edited().align_offset = 0;
    if (in.stride != 0 && draft.Take()) edited().stride = 0;
    if (in.op == Op::kAtomic && in.index != 0 && draft.Take()) edited().index = 0;
    if (in.op == Op::kStore) {
      const uint64_t all = ir::LowBits(place.function[place.operand(1)].shape.components);
      if (in.write_mask != all && draft.Take()) edited().write_mask = static_cast<uint16_t>(all);
    }
    if (in.op == Op::kBarrier || in.op == Op::kDerefCast) {
      for (const ir::Mode mode : in.modes) {
        if (in.modes.size() > 1 && draft.Take()) edited().modes -= mode;
      }
    }
    if (in.op == Op::kBarrier) {
      for (const ir::Semantic semantic : in.semantics()) {
        if (draft.Take()) edited().index = (edited().semantics() - semantic).bits();
      }
    }
  });
}

}  // namespace passdiff::fuzz
