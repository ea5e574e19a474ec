// Declarations: types and constants.

#include <fmt/core.h>

#include <algorithm>

#include "ir/bits.h"
#include "passes/spirv/export/declarations.h"
#include "passes/spirv/export/export.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Scalar;

bool IsSigned(Scalar scalar) {
  return scalar == Scalar::kI8 || scalar == Scalar::kI16 || scalar == Scalar::kI32 ||
         scalar == Scalar::kI64;
}

// Equal for the forms that are one SPIR-V type.
uint64_t Variant(const ir::Type& type, const TypeForm& form) {
  return ir::Mix(form.laid_out ? ~type.hash : type.bare_hash, form.block.index());
}

}  // namespace

Declarations::Declarations(const ir::Shader& shader, Idioms idioms, Module& module)
    : shader_(shader), idioms_(idioms), module_(module) {}

Id Declarations::ScalarType(Scalar scalar) {
  const unsigned bits = ir::BitsOf(scalar);
  if (scalar == Scalar::kBool) return module_.Type(spv::OpTypeBool);
  if (ir::IsFloat(scalar)) {
    if (bits != 32) module_.Require(bits == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
    return module_.Type(spv::OpTypeFloat, {bits});
  }
  if (bits == 8) module_.Require(spv::CapabilityInt8);
  if (bits == 16) module_.Require(spv::CapabilityInt16);
  if (bits == 64) module_.Require(spv::CapabilityInt64);
  return module_.Type(spv::OpTypeInt, {bits, IsSigned(scalar) ? 1U : 0U});
}

Id Declarations::Vector(Scalar scalar, unsigned components) {
  if (components > 4) throw Inexpressible(fmt::format("a vector of {} components", components));
  Id& id = vectors_[static_cast<unsigned>(scalar)][components - 1];
  if (id == 0) {
    id = components == 1 ? ScalarType(scalar)
                         : module_.Type(spv::OpTypeVector, {Vector(scalar), components});
  }
  return id;
}

Id Declarations::Pointer(spv::StorageClass storage, Id pointee) {
  return module_.Type(spv::OpTypePointer, {storage, pointee});
}

TypeForm Declarations::Child(const TypeForm& form, uint32_t index) const {
  return {shader_.types.Child(form.id, index), form.laid_out,
          shader_.types[form.id].is_array() ? form.block : ir::VariableId()};
}

Id Declarations::Type(const TypeForm& form) {
  const ir::Type& type = shader_.types[form.id];
  if (type.is_leaf()) {
    const bool is_word = form.laid_out && type.scalar == Scalar::kBool;
    return Vector(is_word ? Scalar::kU32 : type.scalar, type.length);
  }
  if (type.kind == ir::TypeKind::kMatrix) {
    return module_.Type(spv::OpTypeMatrix, {Type({type.element}), type.length});
  }
  const uint64_t variant = Variant(type, form);
  if (const auto found = aggregates_.find(variant); found != aggregates_.end()) {
    return found->second;
  }
  const Id id = type.is_array() ? ArrayType(form) : StructType(form);
  aggregates_[variant] = id;
  return id;
}

Id Declarations::ArrayType(const TypeForm& form) {
  const ir::Type& type = shader_.types[form.id];
  const Id element = Type(Child(form, 0));
  // An array of blocks is an array of descriptors, which has no stride.
  const uint32_t stride = form.laid_out && !form.block ? type.step : 0;
  bool is_new = false;
  const Id id = type.length == 0
                    ? module_.Type(spv::OpTypeRuntimeArray, {element}, stride, &is_new)
                    : module_.Type(spv::OpTypeArray, {element, Uint(type.length)}, stride, &is_new);
  if (is_new && stride != 0) module_.Decorate(id, spv::DecorationArrayStride, {stride});
  return id;
}

Id Declarations::StructType(const TypeForm& form) {
  const ir::Type& type = shader_.types[form.id];
  std::vector<Id> members;
  members.reserve(type.length);
  for (uint32_t i = 0; i < type.length; ++i) members.push_back(Type(Child(form, i)));
  const Id id = module_.Type(spv::OpTypeStruct, members, Variant(type, form));
  module_.Name(id, shader_.types.StructName(form.id));
  for (uint32_t i = 0; form.laid_out && i < type.length; ++i) {
    DecorateLayout(id, i, shader_.types.Child(form.id, i), shader_.types.ChildOffset(form.id, i));
  }
  if (form.block) {
    module_.Decorate(id, spv::DecorationBlock);
    int member = 0;
    for (const ir::Decorations& decorations : shader_.variables[form.block].members) {
      DecorateInterface(id, member++, decorations);
    }
  }
  return id;
}

Id Declarations::Wrap(const TypeForm& form, bool as_block) {
  bool is_new = false;
  const Id id = module_.Type(spv::OpTypeStruct, {Type(form)},
                             ir::Mix(shader_.types[form.id].hash, uint64_t{as_block}), &is_new);
  if (is_new) {
    if (as_block) module_.Decorate(id, spv::DecorationBlock);
    DecorateLayout(id, 0, form.id, 0);
  }
  return id;
}

void Declarations::DecorateLayout(Id structure, uint32_t member, ir::TypeId type, uint32_t offset) {
  module_.DecorateMember(structure, member, spv::DecorationOffset, {offset});
  const ir::Type& inner = shader_.types[shader_.types.WithoutArrays(type)];
  if (inner.is_leaf() && inner.stride != 0) throw Inexpressible("a vector with a stride");
  if (inner.kind != ir::TypeKind::kMatrix) return;
  module_.DecorateMember(structure, member,
                         inner.row_major ? spv::DecorationRowMajor : spv::DecorationColMajor);
  module_.DecorateMember(structure, member, spv::DecorationMatrixStride,
                         {inner.row_major ? inner.stride : inner.step});
}

Id Declarations::ScalarConstant(Scalar scalar, uint64_t bits) {
  const Id type = Vector(scalar);
  if (scalar == Scalar::kBool) {
    return module_.Constant(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type);
  }
  const unsigned width = ir::BitsOf(scalar);
  bits = IsSigned(scalar) ? ir::SignExtend(bits, width) : bits & ir::LowBits(width);
  const auto low = static_cast<uint32_t>(bits);
  if (width <= 32) return module_.Constant(spv::OpConstant, type, {low});
  return module_.Constant(spv::OpConstant, type, {low, static_cast<uint32_t>(bits >> 32)});
}

Id Declarations::Constant(const TypeForm& form, std::span<const uint64_t> scalars) {
  const ir::Type& type = shader_.types[form.id];
  scalars = scalars.first(type.scalar_count);
  if (idioms_.OneIn(3, Idiom::kNullConstant, type.bare_hash) &&
      std::ranges::all_of(scalars, [](uint64_t bits) { return bits == 0; })) {
    return module_.Constant(spv::OpConstantNull, Type(form));
  }
  if (type.kind == ir::TypeKind::kScalar) return ScalarConstant(type.scalar, scalars[0]);
  std::vector<Id> parts;
  parts.reserve(type.length);
  for (uint32_t i = 0; i < type.length; ++i) {
    const TypeForm child = Child(form, i);
    parts.push_back(Constant(child, scalars));
    scalars = scalars.subspan(shader_.types[child.id].scalar_count);
  }
  return module_.Constant(spv::OpConstantComposite, Type(form), parts);
}

Id Declarations::Splat(Scalar scalar, unsigned components, uint64_t bits) {
  std::array<uint64_t, ir::kMaxComponents> scalars;
  scalars.fill(bits);
  return Constant({ir::TypeTable::Vector(scalar, components)}, scalars);
}

}  // namespace passdiff::passes::spirv
