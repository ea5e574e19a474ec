// Pointers: an object, an offset and bounds, and how each kind of deref derives one from another.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "interp/lanes.h"
#include "ir/shader.h"

namespace passdiff::interp {

// What a pointer can point into: a variable, a bound buffer, a register, scratch or constant data.
struct Object {
  uint32_t region = 0;  // It starts where the region does.
  uint32_t size = 0;
  ir::Mode mode = ir::Mode::kFunction;
  bool has_layout = true;  // The position of each of its bytes is a promise.
  bool writable = true;
  bool prepared = true;     // It holds its initial contents.
  uint32_t generation = 0;  // For a local, how many calls of its function have returned.
};

// Why no access through a pointer reaches memory.
enum class Fault : uint8_t { kNone, kOutOfBounds, kUndefined, kMistyped, kMisaligned };

// How the last cast sees the memory. A cast changes nothing else, so that casting back to the
// first type gives the first pointer, bounds included, as it does when a pass folds the casts.
enum class View : uint8_t {
  kAsDeclared,
  kReinterpreted,
  kMistyped,
  kUnchecked,  // Mistyped, in a concrete run.
};

// Where a pointer points in some lanes.
struct Place {
  uint32_t object = 0;
  uint32_t offset = 0;
  uint32_t begin = 0;  // The bounds, as offsets.
  uint32_t end = 0;
  ir::TypeId type;  // What lies there, whatever casts say. Nothing for a descriptor.
  Fault fault = Fault::kNone;
  View view = View::kAsDeclared;
  uint16_t lanes = 0;  // Wider than it need be: a copy that leaves out padding is slow.

  bool Holds(uint64_t at, uint64_t bytes) const {
    return fault == Fault::kNone && at >= begin && at + bytes <= end;
  }
  void Break(Fault cause) {
    if (fault == Fault::kNone) fault = cause;
  }
  void BoundBy(const Object& whole) {
    begin = 0;
    end = whole.size;
  }
  // Narrows the bounds to what lies at the place. A runtime-sized array reaches to their end.
  void BoundBy(const ir::Type& part) {
    begin = std::max(begin, offset);
    if (part.is_array() && part.length == 0) return;
    end = static_cast<uint32_t>(std::min<uint64_t>(end, uint64_t{offset} + part.size));
  }
  void MoveTo(uint64_t target) {
    if (target > end) {
      Break(Fault::kOutOfBounds);
    } else {
      offset = static_cast<uint32_t>(target);
    }
  }
  bool operator==(const Place&) const = default;
};

// The value of a deref: one place for each set of lanes that agree, which is usually one for all.
struct Pointer {
  uint32_t count = 0;
  std::array<Place, kLanes> places;

  Place& Add(const Place& place, LaneMask lanes) {
    Place& added = places[count++] = place;
    added.lanes = static_cast<uint16_t>(lanes);
    return added;
  }
  const Place* begin() const { return places.data(); }
  const Place* end() const { return places.data() + count; }
};

// Bounds a place as reading its bytes in any way does: by the object if that has a layout, and
// else by what lies at the place. False if that has no layout either.
bool BoundAsBytes(Place& place, const Object& object, const ir::TypeTable& types);

// Commits a place to the type of its last cast, before an access or a further deref.
void Settle(Place& place, ir::TypeId type, const Object& object, const ir::TypeTable& types);

// These take settled places.
inline void StepToMember(Place& place, uint32_t member, const Object& object,
                         const ir::TypeTable& types) {
  const ir::Member& declared = types.Members(place.type)[member];
  if (object.has_layout) place.BoundBy(object);
  place.MoveTo(uint64_t{place.offset} + declared.offset);
  place.type = declared.type;
  if (!object.has_layout) place.BoundBy(types[place.type]);
}

inline void StepToElement(Place& place, uint64_t index, const ir::TypeTable& types) {
  const ir::Type& array = types[place.type];
  place.BoundBy(array);
  place.type = array.element;
  if (index >= (array.length != 0 ? array.length : UINT32_MAX)) {
    place.Break(Fault::kOutOfBounds);
  } else {
    place.MoveTo(place.offset + index * array.step);
  }
}

void StepAlong(Place& place, int64_t index, uint32_t stride, const ir::TypeTable& types);

// Only a reference run holds a cast to the rules of reinterpretation and to its modes.
void Cast(Place& place, const ir::Instruction& cast, bool is_reference, const Object& object,
          const ir::TypeTable& types);

}  // namespace passdiff::interp
