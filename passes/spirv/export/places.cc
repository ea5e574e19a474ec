// FunctionExporter: derefs, and the access chains that they become.

#include <algorithm>

#include "ir/bits.h"
#include "passes/spirv/export/export.h"
#include "passes/spirv/export/function_exporter.h"

namespace passdiff::passes::spirv {

using ir::Op;

FunctionExporter::PlaceId FunctionExporter::AddRoot(const Root& root, bool is_own) {
  return places_.Add(
      {.root = root, .type = root.type, .pointer = root.wrapped ? 0 : root.id, .is_own = is_own});
}

FunctionExporter::PlaceId FunctionExporter::AddElement(PlaceId parent, Id index) {
  const Place& above = places_[parent];
  return places_.Add({.root = above.root,
                      .type = declare_.Child(above.type, 0),
                      .parent = parent,
                      .index = index,
                      .is_own = above.is_own,
                      .is_exact = false});
}

FunctionExporter::PlaceId FunctionExporter::AddChild(PlaceId parent, uint32_t index) {
  // A member's index must be an OpConstant, so this is never a null one.
  const ir::Scalar scalar =
      idioms_.OneIn(2, Idiom::kSignedIndices) ? ir::Scalar::kI32 : ir::Scalar::kU32;
  const PlaceId id =
      AddElement(parent, module_.Constant(spv::OpConstant, declare_.Vector(scalar), {index}));
  places_[id].type = declare_.Child(places_[parent].type, index);
  places_[id].literal = index;
  places_[id].is_exact = places_[parent].is_exact;
  return id;
}

FunctionExporter::PlaceId FunctionExporter::IndexedPlace(PlaceId parent, ValueId index) {
  const std::optional<uint64_t> literal = function_.AsConstant(index);
  if (literal && *literal < TypeAt(parent).length) return AddChild(parent, *literal);
  return AddElement(parent, Use(index, ir::Scalar::kU32));
}

FunctionExporter::PlaceId FunctionExporter::PlaceOf(ValueId id, unsigned operand) const {
  const PlaceId place = values_[function_.OperandValue(id, operand)].place;
  if (!place) throw Inexpressible("a pointer that is loaded, selected or computed");
  return place;
}

FunctionExporter::PlaceId FunctionExporter::DescriptorPlace(ValueId descriptor) {
  const ValueId resource = function_.OperandValue(descriptor, 0);
  const ir::Instruction& names = function_[resource];
  for (const ir::VariableId id : shader_.variables.ids()) {
    const ir::Decorations& decorations = shader_.variables[id].decorations;
    if (names.op != Op::kResourceIndex || !names.modes.Has(decorations.mode) ||
        decorations.set != names.base || decorations.binding != names.index) {
      continue;
    }
    const PlaceId root = AddRoot(context_.globals[id], false);
    const bool is_many = TypeAt(root).is_array() && places_[root].type.block;
    return is_many ? IndexedPlace(root, function_.OperandValue(resource, 0)) : root;
  }
  throw Inexpressible("a descriptor that names no variable");
}

void FunctionExporter::Deref(ValueId id) {
  const ir::Instruction& deref = function_[id];
  PlaceId& place = values_[id].place;
  switch (deref.op) {
    case Op::kDerefVar: {
      PlaceId& root = roots_[deref.index];
      if (!root) root = AddRoot(context_.globals[deref.variable()], false);
      place = root;
      return;
    }
    case Op::kDerefCast: {
      const ValueId pointer = function_.OperandValue(id, 0);
      place =
          function_[pointer].op == Op::kLoadDescriptor ? DescriptorPlace(pointer) : PlaceOf(id, 0);
      if (TypeAt(place).bare_hash != shader_.types[deref.type].bare_hash) {
        throw Inexpressible("a cast to another type");
      }
      return;
    }
    case Op::kDerefWildcard:
      place = AddElement(PlaceOf(id, 0), 0);
      return;
    case Op::kDerefStruct:
      place = AddChild(PlaceOf(id, 0), deref.index);
      break;
    case Op::kDerefArray:
      place = IndexedPlace(PlaceOf(id, 0), function_.OperandValue(id, 1));
      break;
    default:
      throw Inexpressible(std::string(Info(deref.op).name));
  }
  const uint64_t key = shader_.types[places_[place].root.type.id].bare_hash;
  if (idioms_.OneIn(3, Idiom::kChainedAccess, key) && !FirstWildcard(place)) {
    places_[place].pointer = PointerTo(place);
  }
}

Id FunctionExporter::PointerTo(PlaceId id) {
  const Place& place = places_[id];
  if (place.pointer != 0) return place.pointer;
  std::vector<Id> chain;
  PlaceId at = id;
  for (; places_[at].pointer == 0 && places_[at].parent; at = places_[at].parent) {
    chain.push_back(places_[at].index);
  }
  const bool from_wrapper = places_[at].pointer == 0;
  if (from_wrapper) chain.push_back(declare_.Uint(0));
  chain.push_back(from_wrapper ? place.root.id : places_[at].pointer);
  std::ranges::reverse(chain);
  const bool in_bounds = place.is_exact && idioms_.OneIn(8, Idiom::kInBounds, TypeAt(at).bare_hash);
  const spv::Op op = in_bounds ? spv::OpInBoundsAccessChain : spv::OpAccessChain;
  const Id type = declare_.Pointer(place.root.storage, declare_.Type(place.type));
  // An exact place's base is a variable, a parameter, or a chain that is hoisted as well.
  if (!place.is_exact || !idioms_.OneIn(2, Idiom::kHoistedAccess, place.root.storage)) {
    return Emit(op, type, chain);
  }
  uint64_t key = 0;
  for (const Id operand : chain) key = ir::Mix(key, operand);
  Id& hoisted = hoisted_[key];
  if (hoisted == 0) hoisted_code_.Add(op, {type, hoisted = module_.NewId()}, chain);
  return hoisted;
}

}  // namespace passdiff::passes::spirv
