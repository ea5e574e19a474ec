// FunctionExporter: copies, which front ends write in more ways than anything else.

#include "ir/bits.h"
#include "passes/spirv/export/function_exporter.h"

namespace passdiff::passes::spirv {
namespace {

enum class CopyIdiom : uint8_t {
  kLoadAndStore,
  kCopyMemory,
  kCopyObject,
  kExtractAndConstruct,
  kLoadPartsAndConstruct,
  kLoadPartsAndInsert,
  kPartByPart,
  kCount,
};

// A longer aggregate is copied whole.
constexpr uint32_t kMaxParts = 16;

}  // namespace

FunctionExporter::PlaceId FunctionExporter::FirstWildcard(PlaceId place) const {
  PlaceId first;
  for (; places_[place].parent; place = places_[place].parent) {
    if (places_[place].index == 0) first = place;
  }
  return first;
}

// `place`, with an element in place of a wildcard on its path.
FunctionExporter::PlaceId FunctionExporter::Substitute(PlaceId place, PlaceId wildcard,
                                                       uint32_t index) {
  const Place step = places_[place];
  if (place == wildcard) return AddChild(step.parent, index);
  const PlaceId parent = Substitute(step.parent, wildcard, index);
  return step.literal ? AddChild(parent, *step.literal) : AddElement(parent, step.index);
}

Id FunctionExporter::Assemble(const TypeForm& type, const std::vector<Id>& parts,
                              bool by_insertion) {
  const Id type_id = declare_.Type(type);
  // spirv_to_nir refuses a construct of nothing.
  if (parts.empty()) return module_.Constant(spv::OpConstantNull, type_id);
  if (!by_insertion) return Emit(spv::OpCompositeConstruct, type_id, parts);
  Id whole = idioms_.OneIn(2, Idiom::kNullConstant) ? module_.Constant(spv::OpConstantNull, type_id)
                                                    : declare_.Undef(type_id);
  for (uint32_t i = 0; i < parts.size(); ++i) {
    whole = Emit(spv::OpCompositeInsert, type_id, {parts[i], whole, i});
  }
  return whole;
}

Id FunctionExporter::Rebuild(Id value, const TypeForm& from, const TypeForm& to) {
  std::vector<Id> parts;
  for (uint32_t i = 0; i < shader_.types[from.id].length; ++i) {
    const TypeForm child = declare_.Child(from, i);
    const Id part = Emit(spv::OpCompositeExtract, declare_.Type(child), {value, i});
    parts.push_back(Convert(part, child, declare_.Child(to, i)));
  }
  return Assemble(to, parts, false);
}

Id FunctionExporter::Convert(Id value, const TypeForm& from, const TypeForm& to) {
  if (declare_.Type(from) == declare_.Type(to)) return value;
  const ir::Type& type = shader_.types[from.id];
  if (type.is_leaf()) return IsNotZero(value, ir::Scalar::kU32, type.length);
  if (context_.version14 && idioms_.OneIn(2, Idiom::kCopyLogical) && !declare_.HasBools(from.id)) {
    return Emit(spv::OpCopyLogical, declare_.Type(to), {value});
  }
  return Rebuild(value, from, to);
}

void FunctionExporter::Copy(PlaceId to, PlaceId from, const ir::Instruction& copy) {
  const bool is_volatile = (copy.access | copy.source_access).Has(ir::Access::kVolatile);
  // Volatile stores keep their order, which is member by member across the elements of an array.
  if (is_volatile && !TypeAt(to).is_leaf()) {
    if (!TypeAt(to).is_struct()) return Copy(AddElement(to, 0), AddElement(from, 0), copy);
    for (uint32_t i = 0; i < TypeAt(to).length; ++i) Copy(AddChild(to, i), AddChild(from, i), copy);
    return;
  }
  if (const PlaceId wildcard = FirstWildcard(to)) {
    const PlaceId source_wildcard = FirstWildcard(from);
    for (uint32_t i = 0; i < TypeAt(places_[wildcard].parent).length; ++i) {
      Copy(Substitute(to, wildcard, i), Substitute(from, source_wildcard, i), copy);
    }
    return;
  }

  const ir::Type& type = TypeAt(to);
  const TypeForm to_form = places_[to].type;
  const TypeForm from_form = places_[from].type;
  const spv::StorageClass storage = places_[to].root.storage;
  auto idiom = static_cast<CopyIdiom>(idioms_.Choose(Idiom::kCopy, ir::Mix(type.bare_hash, storage),
                                                     static_cast<unsigned>(CopyIdiom::kCount)));
  if (idiom >= CopyIdiom::kExtractAndConstruct && (type.is_leaf() || type.length > kMaxParts)) {
    idiom = CopyIdiom::kLoadAndStore;
  }
  if (is_volatile) idiom = CopyIdiom::kLoadAndStore;

  switch (idiom) {
    case CopyIdiom::kPartByPart:
      for (uint32_t i = 0; i < type.length; ++i) Copy(AddChild(to, i), AddChild(from, i), copy);
      return;
    case CopyIdiom::kExtractAndConstruct:
      return Write(to, Rebuild(Read(from), from_form, to_form));
    case CopyIdiom::kLoadPartsAndConstruct:
    case CopyIdiom::kLoadPartsAndInsert: {
      std::vector<Id> parts;
      parts.reserve(type.length);
      for (uint32_t i = 0; i < type.length; ++i) {
        parts.push_back(Convert(Read(AddChild(from, i)), declare_.Child(from_form, i),
                                declare_.Child(to_form, i)));
      }
      return Write(to, Assemble(to_form, parts, idiom == CopyIdiom::kLoadPartsAndInsert));
    }
    case CopyIdiom::kCopyMemory:
      if (declare_.Type(to_form) != declare_.Type(from_form)) break;
      return body_.Add(spv::OpCopyMemory, {PointerTo(to), PointerTo(from)});
    default:
      break;
  }
  Id value = Read(from, copy.source_access);
  if (idiom == CopyIdiom::kCopyObject) {
    value = Emit(spv::OpCopyObject, declare_.Type(from_form), {value});
  }
  Write(to, Convert(value, from_form, to_form), copy.access);
}

}  // namespace passdiff::passes::spirv
