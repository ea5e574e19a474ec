// One change to a family of types, made in variables, initializers and derefs alike.
#pragma once

#include <cstdint>
#include <optional>

#include "fuzz/reduce/draft.h"

namespace passdiff::fuzz {

struct TypeChange {
  enum class Layout : uint8_t { kSame, kTight, kNone };

  // Whose children change: those of the types that are this one but for their layout, or those of
  // every vector with that many components.
  uint64_t bare_hash = 0;
  uint32_t vector_width = 0;
  // The children that go, with their accesses.
  uint32_t drop_begin = 0;
  uint32_t drop_end = 0;
  // The first child that is left takes the place of the type, and gets every access to the others.
  bool unwrap = false;

  std::optional<ir::Scalar> scalar;  // It becomes u32.
  unsigned scalar_bits = 0;          // Scalars of this width become u32, or f32 if they are floats.
  bool matrices_to_arrays = false;
  Layout layout = Layout::kSame;

  ir::VariableId only;  // If set, other variables and all casts keep their types.

  bool AppliesTo(const ir::Type& type) const {
    return vector_width != 0 ? type.is_leaf() && type.length == vector_width
                             : type.bare_hash == bare_hash;
  }
  bool Drops(uint64_t child) const { return child >= drop_begin && child < drop_end; }
  // The new position of a child that stays.
  uint64_t Renumber(uint64_t child) const {
    return child < drop_end ? child : child - (drop_end - drop_begin);
  }
};

// Visits the leaves that a type is made of, and an array's element only once.
template <typename Visit>
void ForEachLeafType(const ir::TypeTable& types, ir::TypeId id, const Visit& visit) {
  const ir::Type& type = types[id];
  if (type.is_leaf()) return visit(type);
  for (uint32_t i = 0; i < (type.is_struct() ? type.length : 1); ++i) {
    ForEachLeafType(types, types.Child(id, i), visit);
  }
}

// A runtime-sized array counts as having a few elements.
uint32_t ChildCount(const ir::Type& type);

// The shapes of values are the caller's to change.
void ChangeTypes(Draft& draft, const TypeChange& change);

}  // namespace passdiff::fuzz
