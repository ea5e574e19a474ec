#include "passes/builtin/analysis/places.h"

#include <algorithm>
#include <optional>

namespace passdiff::passes::builtin {
namespace {

Place PlaceOf(const Shader& shader, const Function& function, const Places& places, ValueId deref) {
  const Instruction& in = function[deref];
  if (in.op == Op::kDerefVar) return {.variable = in.variable()};

  const ValueId parent = function.OperandValue(deref, 0);
  Place place = places[parent];
  if (in.op == Op::kDerefCast || in.op == Op::kDerefPtrAsArray) {
    place.reinterpreted = true;
    return place;
  }
  ++place.depth;
  const TypeId whole = function[parent].type;
  const uint64_t length = shader.types[whole].length;
  if (in.op == Op::kDerefStruct) {
    place.first_scalar += shader.types.ChildScalarIndex(whole, in.index);
  } else if (in.op == Op::kDerefWildcard) {
    place.wildcard = true;
    place.wildcard_count = std::min<uint64_t>(place.wildcard_count * length, UINT32_MAX);
  } else if (const auto index = function.AsConstant(function.OperandValue(deref, 1)); !index) {
    place.dynamic = true;
  } else if (*index < length) {
    place.first_scalar += shader.types.ChildScalarIndex(whole, *index);
  } else if (length != 0) {
    place.out_of_bounds = true;
  }
  return place;
}

void MarkOperandsLive(const Function& function, ValueId user, Places& places) {
  for (const ir::Operand& operand : function.Operands(user)) {
    places[operand.value].live = IsDeref(function[operand.value].op);
  }
}

}  // namespace

Places FindPlaces(const Shader& shader, const Function& function) {
  Places places(function.body.size());
  for (const ValueId id : function.body.ids()) {
    if (IsDeref(function[id].op)) places[id] = PlaceOf(shader, function, places, id);
  }
  for (const ValueId id : function.body.ids()) {
    if (!IsDeref(function[id].op)) MarkOperandsLive(function, id, places);
  }
  for (size_t i = places.size(); i-- > 0;) {
    if (places[ValueId(i)].live) MarkOperandsLive(function, ValueId(i), places);
  }
  return places;
}

ValueId WithoutComponent(const Shader& shader, const Function& function, ValueId deref) {
  if (function[deref].op != Op::kDerefArray && function[deref].op != Op::kDerefWildcard)
    return deref;
  const ValueId parent = function.OperandValue(deref, 0);
  return shader.types[function[parent].type].is_leaf() ? parent : deref;
}

uint32_t IndexOfStep(const Shader& shader, const Function& function, ValueId step) {
  if (function[step].op == Op::kDerefStruct) return function[step].index;
  if (function[step].op == Op::kDerefWildcard) return kAnyIndex;
  const std::optional<uint64_t> index = function.AsConstant(function.OperandValue(step, 1));
  if (!index) return kAnyIndex;
  const uint32_t length = shader.types[function[function.OperandValue(step, 0)].type].length;
  return std::min<uint64_t>(*index, length - 1);
}

}  // namespace passdiff::passes::builtin
