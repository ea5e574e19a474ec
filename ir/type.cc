#include "ir/type.h"

#include <algorithm>
#include <utility>

#include "ir/bits.h"

namespace passdiff::ir {
namespace {

constexpr uint32_t Saturate(uint64_t value) {
  return static_cast<uint32_t>(std::min<uint64_t>(value, UINT32_MAX));
}

// The bytes from the first of `count` items to the end of the last.
constexpr uint32_t Extent(uint64_t count, uint64_t step, uint64_t item_size) {
  return count == 0 ? 0 : Saturate((count - 1) * step + item_size);
}

constexpr uint8_t Deeper(const Type& child) {
  return static_cast<uint8_t>(std::min(child.depth + 1, UINT8_MAX));
}

constexpr uint64_t HashOf(TypeKind kind, uint64_t content, uint32_t length) {
  return Mix(Mix(static_cast<uint64_t>(kind), content), length);
}

constexpr Type MakeVector(Scalar scalar, unsigned components, uint32_t stride) {
  const uint32_t bytes = BytesOf(scalar);
  Type type{.kind = components == 1 ? TypeKind::kScalar : TypeKind::kVector,
            .scalar = scalar,
            .length = components,
            .element = components == 1 ? TypeId() : TypeTable::Vector(scalar),
            .stride = stride,
            .alignment = bytes,
            .step = stride != 0 ? stride : bytes,
            .scalar_count = components};
  type.size = Extent(components, type.step, bytes);
  type.bare_hash = HashOf(type.kind, static_cast<uint64_t>(scalar), components);
  type.hash = Mix(type.bare_hash, stride);
  return type;
}

constexpr std::array<Type, TypeTable::kFirstOwnId> MakeVectors() {
  std::array<Type, TypeTable::kFirstOwnId> vectors;
  for (unsigned i = 0; i < vectors.size(); ++i) {
    vectors[i] = MakeVector(static_cast<Scalar>(i / kMaxComponents), i % kMaxComponents + 1, 0);
  }
  return vectors;
}

}  // namespace

constinit const std::array<Type, TypeTable::kFirstOwnId> TypeTable::kVectors = MakeVectors();

Scalar UnsignedScalar(unsigned bits) {
  switch (bits) {
    case 1:
      return Scalar::kBool;
    case 8:
      return Scalar::kU8;
    case 16:
      return Scalar::kU16;
    case 32:
      return Scalar::kU32;
    default:
      return Scalar::kU64;
  }
}

TypeId TypeTable::StridedVector(Scalar scalar, unsigned components, uint32_t stride) {
  if (stride == 0 || components == 1) return Vector(scalar, components);
  return Intern(MakeVector(scalar, components, stride));
}

TypeId TypeTable::Matrix(Scalar scalar, unsigned columns, unsigned rows, uint32_t stride,
                         bool row_major) {
  row_major = row_major && stride != 0;
  const TypeId column = StridedVector(scalar, rows, row_major ? stride : 0);
  const uint32_t column_size = (*this)[column].size;
  const uint32_t column_step = stride != 0 ? stride : column_size;
  Type type{.kind = TypeKind::kMatrix,
            .scalar = scalar,
            .row_major = row_major,
            .length = columns,
            .element = column,
            .stride = stride,
            .has_layout = stride != 0,
            .alignment = BytesOf(scalar),
            .step = row_major ? BytesOf(scalar) : column_step,
            .scalar_count = columns * rows};
  type.size = Extent(columns, type.step, column_size);
  type.bare_hash = HashOf(type.kind, (*this)[column].bare_hash, columns);
  type.hash = Mix(Mix(type.bare_hash, stride), row_major ? 1 : 0);
  return Intern(type);
}

TypeId TypeTable::Array(TypeId element, uint32_t length, uint32_t stride) {
  const Type& child = (*this)[element];
  Type type{.kind = TypeKind::kArray,
            .length = length,
            .element = element,
            .stride = stride,
            .has_layout = stride != 0 && child.has_layout,
            .depth = Deeper(child),
            .alignment = child.alignment,
            .step = stride != 0 ? stride : Saturate(AlignUp(child.size, child.alignment)),
            .scalar_count = Saturate(uint64_t{child.scalar_count} * length)};
  type.size = Extent(length, type.step, child.size);
  type.bare_hash = HashOf(type.kind, child.bare_hash, length);
  type.hash = Mix(HashOf(type.kind, child.hash, length), stride);
  return Intern(type);
}

TypeId TypeTable::Struct(std::string name, std::vector<Member> members, bool is_block) {
  Type type{.kind = TypeKind::kStruct,
            .is_block = is_block,
            .length = static_cast<uint32_t>(members.size()),
            .scalar_count = 0,
            .struct_index = static_cast<uint32_t>(structs_.size())};
  type.bare_hash = HashOf(type.kind, Mix(0, name), type.length);
  type.hash = is_block ? 1 : 0;
  for (Member& member : members) {
    const Type& child = (*this)[member.type];
    if (!member.has_offset) member.offset = Saturate(AlignUp(type.size, child.alignment));
    type.has_layout = type.has_layout && member.has_offset && child.has_layout;
    type.depth = std::max(type.depth, Deeper(child));
    type.size = std::max(type.size, Saturate(uint64_t{member.offset} + child.size));
    type.alignment = std::max(type.alignment, child.alignment);
    member.first_scalar = type.scalar_count;
    type.scalar_count = Saturate(uint64_t{type.scalar_count} + child.scalar_count);
    type.bare_hash = Mix(Mix(type.bare_hash, member.name), child.bare_hash);
    type.hash = Mix(Mix(type.hash, child.hash), member.has_offset ? member.offset : UINT64_MAX);
  }
  type.hash = Mix(type.hash, type.bare_hash);
  if (const std::optional<TypeId> found = Find(type.hash)) return *found;
  structs_.push_back({std::move(name), std::move(members)});
  return Intern(type);
}

TypeId TypeTable::Import(const TypeTable& other, TypeId id) {
  if (id.index() < kFirstOwnId) return id;
  const Type type = other[id];
  if (const std::optional<TypeId> found = Find(type.hash)) return *found;
  if (type.is_leaf()) return Intern(type);
  if (type.is_array()) return Array(Import(other, type.element), type.length, type.stride);
  if (type.kind == TypeKind::kMatrix) {
    return Matrix(type.scalar, type.length, other[type.element].length, type.stride,
                  type.row_major);
  }
  StructBody body = other.StructOf(id);
  for (Member& member : body.members) member.type = Import(other, member.type);
  return Struct(std::move(body.name), std::move(body.members), type.is_block);
}

TypeId TypeTable::Bare(TypeId id) {
  const Type type = (*this)[id];
  if (type.is_leaf()) return Vector(type.scalar, type.length);
  if (type.is_array()) return Array(Bare(type.element), type.length);
  if (type.kind == TypeKind::kMatrix) {
    return Matrix(type.scalar, type.length, (*this)[type.element].length);
  }
  StructBody body = StructOf(id);
  for (Member& member : body.members) {
    member.type = Bare(member.type);
    member.has_offset = false;
  }
  return Struct(std::move(body.name), std::move(body.members));
}

uint32_t TypeTable::ChildScalarIndex(TypeId id, uint32_t index) const {
  const Type& type = (*this)[id];
  if (!type.is_struct()) return (*this)[type.element].scalar_count * index;
  return index < type.length ? Members(id)[index].first_scalar : type.scalar_count;
}

TypeId TypeTable::WithoutArrays(TypeId id) const {
  while ((*this)[id].is_array()) id = (*this)[id].element;
  return id;
}

void TypeTable::clear() {
  types_.clear();
  structs_.clear();
}

std::optional<TypeId> TypeTable::Find(uint64_t hash) const {
  const auto found = std::ranges::find(types_, hash, &Type::hash);
  if (found == types_.end()) return std::nullopt;
  return TypeId(kFirstOwnId + static_cast<size_t>(found - types_.begin()));
}

TypeId TypeTable::Intern(const Type& type) {
  if (const std::optional<TypeId> found = Find(type.hash)) return *found;
  types_.push_back(type);
  return TypeId(kFirstOwnId + types_.size() - 1);
}

}  // namespace passdiff::ir
