// The types of variables and derefs, and the shapes of SSA values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/id.h"
#include "ir/limits.h"

namespace passdiff::ir {

// All that an SSA value knows about itself: as in NIR, each operation says how it reads the bits.
struct Shape {
  uint8_t bits = 0;  // 1, 8, 16, 32 or 64; 0 for an instruction that defines no value.
  uint8_t components = 0;

  constexpr bool empty() const { return bits == 0; }
  constexpr bool operator==(const Shape&) const = default;
};

constexpr Shape MakeShape(unsigned bits, unsigned components = 1) {
  return {static_cast<uint8_t>(bits), static_cast<uint8_t>(components)};
}

// The vector widths that exist.
constexpr bool IsValidWidth(unsigned components) {
  return (components >= 1 && components <= 5) || components == 8 || components == 16;
}

enum class Scalar : uint8_t {
  kBool,
  kU8,
  kI8,
  kU16,
  kI16,
  kU32,
  kI32,
  kU64,
  kI64,
  kF16,
  kF32,
  kF64
};
inline constexpr unsigned kScalarCount = 12;

constexpr unsigned BitsOf(Scalar scalar) {
  constexpr std::array<uint8_t, kScalarCount> kBits = {1, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64};
  return kBits[static_cast<unsigned>(scalar)];
}
// A bool takes 32 bits in memory.
constexpr unsigned BytesOf(Scalar scalar) {
  return scalar == Scalar::kBool ? 4 : BitsOf(scalar) / 8;
}
constexpr bool IsFloat(Scalar scalar) { return scalar >= Scalar::kF16; }
// The unsigned scalar of that width, or bool for one bit.
Scalar UnsignedScalar(unsigned bits);

enum class TypeKind : uint8_t { kScalar, kVector, kMatrix, kArray, kStruct };

struct Member {
  std::string name;
  TypeId type;
  bool has_offset = false;  // Whether `offset` is declared. If not, the table works it out.
  uint32_t offset = 0;
  uint32_t first_scalar = 0;  // Derived: where it starts in an initializer of the struct.
};

struct Type {
  TypeKind kind = TypeKind::kScalar;
  Scalar scalar = Scalar::kBool;  // Of a scalar, vector or matrix.
  bool row_major = false;
  bool is_block = false;  // A struct that is an interface block.
  // Components, columns, elements or members; 1 for a scalar, 0 for a runtime-sized array.
  uint32_t length = 1;
  TypeId element;  // The component, column or element type.
  // The declared bytes between elements, columns (rows, if row-major) or components; else 0.
  uint32_t stride = 0;

  // The rest is derived. Sizes follow the declared layout, and the natural one where none is
  // declared; they saturate at UINT32_MAX.
  bool has_layout = true;  // The position of every scalar is declared, or implied by a vector.
  uint8_t depth = 0;       // Levels of arrays and structs.
  uint32_t size = 0;
  uint32_t alignment = 1;
  uint32_t step = 0;          // Bytes from one element, column or component to the next.
  uint32_t scalar_count = 1;  // The length of an initializer.
  uint32_t struct_index = 0;  // Where the table keeps a struct's name and members.
  uint64_t hash = 0;          // Equal for equal types, in any table.
  uint64_t bare_hash = 0;  // Equal for types that differ only in layout, as a copy's two sides may.

  // A leaf is what one load or store accesses.
  constexpr bool is_leaf() const { return kind <= TypeKind::kVector; }
  constexpr bool is_array() const { return kind == TypeKind::kArray; }
  constexpr bool is_struct() const { return kind == TypeKind::kStruct; }
  // The shape of a leaf's value.
  constexpr Shape shape() const { return MakeShape(BitsOf(scalar), length); }
};

// Interns the types of one shader: equal types have equal ids. Scalars and plain vectors have the
// same ids in every table. A type's children have lower ids than it has. Adding a type invalidates
// references to other types, but not spans of members.
class TypeTable {
 public:
  static constexpr uint32_t kFirstOwnId = kScalarCount * kMaxComponents;

  // A scalar if `components` is 1.
  static constexpr TypeId Vector(Scalar scalar, unsigned components = 1) {
    return TypeId(static_cast<unsigned>(scalar) * kMaxComponents + components - 1);
  }
  // The unsigned or bool leaf that holds a value of this shape.
  static TypeId Holding(Shape shape) {
    return Vector(UnsignedScalar(shape.bits), shape.components);
  }

  // A vector whose components lie apart, as a column of a row-major matrix does.
  TypeId StridedVector(Scalar scalar, unsigned components, uint32_t stride);
  TypeId Matrix(Scalar scalar, unsigned columns, unsigned rows, uint32_t stride = 0,
                bool row_major = false);
  TypeId Array(TypeId element, uint32_t length, uint32_t stride = 0);
  TypeId Struct(std::string name, std::vector<Member> members, bool is_block = false);
  // This table's id for a type of `other`.
  TypeId Import(const TypeTable& other, TypeId id);
  // The same type with no strides, offsets or block marks.
  TypeId Bare(TypeId id);

  const Type& operator[](TypeId id) const {
    return id.index() < kFirstOwnId ? kVectors[id.index()] : types_[id.index() - kFirstOwnId];
  }
  bool contains(TypeId id) const { return id.index() < kFirstOwnId + types_.size(); }
  // Every type but the scalars and plain vectors.
  IdRange<TypeId> own_ids() const {
    return {TypeId(kFirstOwnId), TypeId(kFirstOwnId + types_.size())};
  }

  std::string_view StructName(TypeId id) const { return StructOf(id).name; }
  std::span<const Member> Members(TypeId id) const { return StructOf(id).members; }
  // The type and the byte offset of a member, element, column or component.
  TypeId Child(TypeId id, uint32_t index) const {
    const Type& type = (*this)[id];
    return type.is_struct() ? Members(id)[index].type : type.element;
  }
  uint32_t ChildOffset(TypeId id, uint32_t index) const {
    const Type& type = (*this)[id];
    return type.is_struct() ? Members(id)[index].offset : type.step * index;
  }
  // Where a child's scalars start in an initializer of the whole.
  uint32_t ChildScalarIndex(TypeId id, uint32_t index) const;
  // The element type under all levels of arrays.
  TypeId WithoutArrays(TypeId id) const;

  // Calls `visit(leaf_type, byte_offset)` for each leaf, in the order of an initializer.
  template <typename Visit>
  void ForEachLeaf(TypeId id, const Visit& visit, uint32_t offset = 0) const {
    if ((*this)[id].is_leaf()) {
      visit(id, offset);
      return;
    }
    const uint32_t length = (*this)[id].length;
    for (uint32_t i = 0; i < length; ++i) {
      ForEachLeaf(Child(id, i), visit, offset + ChildOffset(id, i));
    }
  }

  void clear();

 private:
  struct StructBody {
    std::string name;
    std::vector<Member> members;
  };

  const StructBody& StructOf(TypeId id) const { return structs_[(*this)[id].struct_index]; }
  std::optional<TypeId> Find(uint64_t hash) const;
  TypeId Intern(const Type& type);

  static const std::array<Type, kFirstOwnId> kVectors;
  std::vector<Type> types_;
  std::vector<StructBody> structs_;
};

}  // namespace passdiff::ir
