#include "interp/pointer.h"

#include <algorithm>

namespace passdiff::interp {

bool BoundAsBytes(Place& place, const Object& object, const ir::TypeTable& types) {
  if (object.has_layout) {
    place.BoundBy(object);
    return true;
  }
  place.BoundBy(types[place.type]);
  return types[place.type].has_layout;
}

void Settle(Place& place, ir::TypeId type, const Object& object, const ir::TypeTable& types) {
  if (place.view == View::kMistyped) place.Break(Fault::kMistyped);
  if (place.view == View::kReinterpreted) BoundAsBytes(place, object, types);
  if (place.view == View::kUnchecked) place.BoundBy(object);
  place.view = View::kAsDeclared;
  place.type = type;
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
