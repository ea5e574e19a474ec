// Random types. They are small, since every leaf costs instructions to fill and to read.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

ir::Scalar RandomScalar(Scene& scene);
TypeId RandomLeaf(Scene& scene);
// A type of about `leaves` leaves at most, whose scalars can be tracked.
TypeId RandomType(Scene& scene, uint32_t leaves);
// A type with `inner` as a member or an element, or `inner` itself if that would be too large.
TypeId Wrap(Scene& scene, TypeId inner);
// The same type with every stride and offset declared, tightly or with padding.
TypeId WithLayout(Scene& scene, TypeId id, bool padded);
// An interface block of the given members, laid out.
TypeId Block(Scene& scene, std::initializer_list<TypeId> members);
TypeId Struct(Scene& scene, std::span<const TypeId> member_types, bool is_block = false);

void FillPalette(Scene& scene);

// Whether some leaf satisfies `test`.
bool AnyLeaf(const ir::TypeTable& types, TypeId id, bool (*test)(const ir::Type&));
bool HasBools(const ir::TypeTable& types, TypeId type);
// Whether the type has a layout in which every byte belongs to a number.
bool IsDense(const ir::TypeTable& types, TypeId type);
uint32_t CountLeaves(const ir::TypeTable& types, TypeId id);
// Whether a type or a part of it is `part`, layout aside. Components do not count.
bool Contains(const ir::TypeTable& types, TypeId id, TypeId part);

}  // namespace passdiff::fuzz::generate
