// Copies and memcpy.
#include <algorithm>
#include <array>
#include <utility>

#include "interp/machine.h"
#include "ir/deref.h"

namespace passdiff::interp {

// Pairs up the wildcards of the two derefs, outermost first.
void Machine::FindWildcards(const ir::Instruction& in) {
  const ir::Function& function = *frame_->function;
  // Moves `deref` to the array of the next wildcard at or above it.
  const auto next_array = [&](ir::ValueId& deref) -> const ir::Type* {
    while (!ir::IsDerefRoot(function[deref].op)) {
      const bool is_wildcard = function[deref].op == ir::Op::kDerefWildcard;
      deref = function.OperandValue(deref, 0);
      if (is_wildcard) return &types()[function[deref].type];
    }
    return nullptr;
  };
  dimensions_.clear();
  ir::ValueId destination = OperandOf(in, 0).value;
  ir::ValueId source = OperandOf(in, 1).value;
  while (const ir::Type* to = next_array(destination)) {
    const ir::Type* from = next_array(source);
    dimensions_.push_back({to->length, to->step, from->step});
  }
  std::ranges::reverse(dimensions_);
}

template <typename Visit>
void Machine::ForEachIndex(LeafPair pair, size_t dimension, const Visit& visit) {
  if (dimension == dimensions_.size()) return visit(pair);
  const Dimension array = dimensions_[dimension];
  for (uint32_t i = 0; i < array.length; ++i) {
    ForEachIndex(pair, dimension + 1, visit);
    pair.destination_offset += array.destination_step;
    pair.source_offset += array.source_step;
  }
}

// Visits one member in all elements before the next member, as a copy does that is split and then
// lowered.
template <typename Visit>
void Machine::ForEachLeafPair(LeafPair pair, ir::TypeId destination, ir::TypeId source,
                              const Visit& visit) {
  const ir::Type& to = types()[destination];
  const ir::Type& from = types()[source];
  if (to.is_leaf()) {
    ForEachIndex({&to, &from, pair.destination_offset, pair.source_offset}, 0, visit);
  } else if (to.is_struct()) {
    for (uint32_t i = 0; i < to.length; ++i) {
      const ir::Member& to_member = types().Members(destination)[i];
      const ir::Member& from_member = types().Members(source)[i];
      ForEachLeafPair({.destination_offset = pair.destination_offset + to_member.offset,
                       .source_offset = pair.source_offset + from_member.offset},
                      to_member.type, from_member.type, visit);
    }
  } else {
    dimensions_.push_back({to.length, to.step, from.step});
    ForEachLeafPair(pair, to.element, from.element, visit);
    dimensions_.pop_back();
  }
}

// Whether a copy within one region overwrites a scalar that it reads for another. Passes forward
// loads from a copy's destination to its source, so they assume that none does.
bool Machine::CopyOverlaps(const Place& to, const Place& from) {
  if (dimensions_.empty()) {
    if (to.offset == from.offset && to.type == from.type) return false;
    if (uint64_t{to.offset} + types()[to.type].size <= from.offset) return false;
    if (uint64_t{from.offset} + types()[from.type].size <= to.offset) return false;
  }
  copied_scalars_.clear();
  ForEachLeafPair({}, to.type, from.type, [&](const LeafPair& pair) {
    const uint32_t bytes = ir::BytesOf(pair.source->scalar);
    for (uint32_t i = 0; i < pair.source->length; ++i) {
      const uint32_t written = to.offset + pair.destination_offset + i * pair.destination->step;
      const uint32_t read = from.offset + pair.source_offset + i * pair.source->step;
      if (written == read) continue;
      copied_scalars_.push_back({written, bytes, false});
      copied_scalars_.push_back({read, bytes, true});
    }
  });
  std::ranges::sort(copied_scalars_, {}, &CopiedScalar::offset);
  std::array<uint32_t, 2> ends{};  // Of the scalars so far that are written, and that are read.
  for (const CopiedScalar& scalar : copied_scalars_) {
    if (scalar.offset < ends[scalar.is_source ? 0 : 1]) return true;
    uint32_t& end = ends[scalar.is_source ? 1 : 0];
    end = std::max(end, scalar.offset + scalar.bytes);
  }
  return false;
}

void Machine::Copy(const ir::Instruction& in) {
  FindWildcards(in);
  uint64_t scalars = types()[Definition(in, 0).type].scalar_count;
  for (const Dimension& wildcard : dimensions_) scalars *= wildcard.length;
  Spend(scalars, active_);
  ForEachPlace(in, 0, [&](const Place& to, LaneMask to_lanes) {
    ForEachPlace(in, 1, [&](const Place& from, LaneMask from_lanes) {
      if ((to_lanes & from_lanes) != 0) CopyLeaves(in, to, from, to_lanes & from_lanes);
    });
  });
}

void Machine::CopyLeaves(const ir::Instruction& in, Place to, Place from, LaneMask lanes) {
  if (is_reference_ && to.fault == Fault::kNone && from.fault == Fault::kNone &&
      objects_[to.object].region == objects_[from.object].region && CopyOverlaps(to, from)) {
    return Fail(lanes, Outcome::kForbiddenAlias);
  }
  if (!dimensions_.empty()) {
    // The bounds are those of the first element, and every index below a wildcard is checked.
    to.end = objects_[to.object].size;
    from.end = objects_[from.object].size;
  }
  const uint32_t to_start = to.offset;
  const uint32_t from_start = from.offset;
  // With only these lanes active, a read need not keep the others' values.
  const LaneMask others = std::exchange(active_, lanes) & ~lanes;
  std::array<Cell, kMaxValueCells> value;
  std::array<size_t, kLanes> first_events{};
  const LaneMask logged = is_reference_ && in.access.Has(ir::Access::kVolatile) ? lanes : 0;
  for (const unsigned lane : EachLane{logged}) first_events[lane] = record_->events[lane].size();
  ForEachLeafPair({}, to.type, from.type, [&](const LeafPair& pair) {
    const ir::Shape shape = pair.source->shape();
    from.offset = from_start + pair.source_offset;
    to.offset = to_start + pair.destination_offset;
    if (active_ != 0)
      Read(from, {shape, pair.source->step, in.source_access}, active_, value.data());
    if (active_ != 0) Write(to, {shape, pair.destination->step, in.access}, active_, value.data());
  });
  for (const unsigned lane : EachLane{logged}) record_->LeaveUnordered(lane, first_events[lane]);
  active_ |= others;
}

void Machine::Memcpy(const ir::Instruction& in) {
  // A memcpy sees through casts, so the places are taken as they are.
  for (const Place& to : pointers_[DecodedOperand(in, 0).link]) {
    for (const Place& from : pointers_[DecodedOperand(in, 1).link]) {
      const LaneMask lanes = to.lanes & from.lanes & active_;
      if (lanes == 0) continue;
      const LaneMask undefined = ForEachValue(in, 2, lanes, [&](uint64_t count, LaneMask agreeing) {
        if (count != 0) CopyBytes(in, to, from, count, agreeing);
      });
      Fail(undefined, Outcome::kUndefinedAddress);
    }
  }
}

void Machine::CopyBytes(const ir::Instruction& in, Place to, Place from, uint64_t count,
                        LaneMask lanes) {
  const bool to_has_layout = BoundAsBytes(to, objects_[to.object], types());
  const bool from_has_layout = BoundAsBytes(from, objects_[from.object], types());
  if (is_reference_ && to.fault == Fault::kNone && from.fault == Fault::kNone) {
    const bool is_whole_copy = to.type == from.type && count == types()[to.type].size;
    if (!(to_has_layout && from_has_layout) && !is_whole_copy) {
      return Fail(lanes, Outcome::kUndefinedReinterpretation);
    }
    const uint32_t distance = std::max(to.offset, from.offset) - std::min(to.offset, from.offset);
    if (objects_[to.object].region == objects_[from.object].region && distance != 0 &&
        distance < count) {
      return Fail(lanes, Outcome::kForbiddenAlias);
    }
  }
  // The first write past the end stops the lanes.
  Spend(std::min<uint64_t>(count, to.end), lanes);
  const unsigned piece = (to.offset | from.offset | count) % 4 == 0 ? 4 : 1;
  const ir::Shape shape = ir::MakeShape(8 * piece);
  Cell value{};
  for (; count != 0 && (lanes & active_) != 0; count -= piece) {
    Read(from, {.shape = shape, .access = in.source_access}, lanes, &value);
    if ((lanes & active_) != 0)
      Write(to, {.shape = shape, .access = in.access}, lanes & active_, &value);
    from.offset += piece;
    to.offset += piece;
  }
}

}  // namespace passdiff::interp
