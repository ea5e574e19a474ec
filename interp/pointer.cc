#include "interp/pointer.h"

#include <algorithm>

namespace passdiff::interp {
namespace {

void BoundByObject(Place& place, const Object& object) {
  place.begin = 0;
  place.end = object.size;
}

void BoundByType(Place& place, const ir::Type& type) {
  place.begin = std::max(place.begin, place.offset);
  // A type that ends in a runtime-sized array reaches further than its size, but only a buffer
  // holds one, and that has a layout.
  if (type.is_array() && type.length == 0) return;
  place.end =
      static_cast<uint32_t>(std::min<uint64_t>(place.end, uint64_t{place.offset} + type.size));
}

void MoveTo(Place& place, uint64_t offset) {
  if (offset > place.end) {
    place.Break(Fault::kOutOfBounds);
  } else {
    place.offset = static_cast<uint32_t>(offset);
  }
}

}  // namespace

bool BoundAsBytes(Place& place, const Object& object, const ir::TypeTable& types) {
  if (object.has_layout) {
    BoundByObject(place, object);
    return true;
  }
  BoundByType(place, types[place.type]);
  return types[place.type].has_layout;
}

void Settle(Place& place, ir::TypeId type, const Object& object, const ir::TypeTable& types) {
  if (place.view == View::kMistyped) place.Break(Fault::kMistyped);
  if (place.view == View::kReinterpreted) BoundAsBytes(place, object, types);
  if (place.view == View::kUnchecked) BoundByObject(place, object);
  place.view = View::kAsDeclared;
  place.type = type;
}

void StepToMember(Place& place, uint32_t member, const Object& object, const ir::TypeTable& types) {
  const ir::Member& declared = types.Members(place.type)[member];
  if (object.has_layout) BoundByObject(place, object);
  MoveTo(place, uint64_t{place.offset} + declared.offset);
  place.type = declared.type;
  if (!object.has_layout) BoundByType(place, types[place.type]);
}

void StepToElement(Place& place, uint64_t index, const ir::TypeTable& types) {
  const ir::Type& array = types[place.type];
  BoundByType(place, array);
  place.type = array.element;
  if (index >= (array.length != 0 ? array.length : UINT32_MAX)) {
    place.Break(Fault::kOutOfBounds);
  } else {
    MoveTo(place, place.offset + index * array.step);
  }
}

void StepAlong(Place& place, int64_t index, uint32_t stride, const ir::TypeTable& types) {
  if (index == 0) return;
  if (stride == 0) place.Break(Fault::kMistyped);
  const int64_t offset = place.offset + std::clamp<int64_t>(index, -INT32_MAX, INT32_MAX) * stride;
  if (offset >= 0 && place.Holds(static_cast<uint64_t>(offset), types[place.type].size)) {
    place.offset = static_cast<uint32_t>(offset);
  } else {
    place.Break(Fault::kOutOfBounds);
  }
}

void Cast(Place& place, const ir::Instruction& cast, bool is_reference, const Object& object,
          const ir::TypeTable& types) {
  if (is_reference && !cast.modes.Has(object.mode)) place.Break(Fault::kUndefined);
  if (cast.align_mul != 0 && place.offset % cast.align_mul != cast.align_offset) {
    place.Break(Fault::kMisaligned);
  }
  if (!place.type) place.type = cast.type;
  if (place.type == cast.type) {
    place.view = View::kAsDeclared;
  } else if (types[cast.type].has_layout && (object.has_layout || types[place.type].has_layout)) {
    place.view = View::kReinterpreted;
  } else {
    place.view = is_reference ? View::kMistyped : View::kUnchecked;
  }
}

}  // namespace passdiff::interp
