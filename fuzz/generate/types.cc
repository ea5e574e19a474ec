#include "fuzz/generate/types.h"

#include <algorithm>
#include <string>

namespace passdiff::fuzz::generate {
namespace {

using enum ir::Scalar;
using ir::TypeTable;

// Half of the leaves repeat a type in use, so that members and variables can be copied about.
TypeId FamiliarLeaf(Scene& scene) {
  if (scene.palette.empty() || scene.random.OneIn(2)) return RandomLeaf(scene);
  return scene.palette.front();
}

TypeId RandomMatrix(Scene& scene, uint32_t leaves) {
  ir::Scalar scalar = kF32;
  if (scene.Sometimes(Feature::kSmallBits, 25)) scalar = kF16;
  if (scene.Sometimes(Feature::kWideBits, 25)) scalar = kF64;
  const uint32_t columns = scene.random.Between(2, std::clamp(leaves, 2U, 4U));
  return scene.types().Matrix(scalar, columns, scene.random.Between(2, 4));
}

TypeId Grow(Scene& scene, uint32_t leaves, unsigned depth) {
  Random& random = scene.random;
  if (leaves <= 1 || depth == 0) {
    return depth > 0 && random.OneIn(10) ? scene.types().Array(FamiliarLeaf(scene), 1)
                                         : FamiliarLeaf(scene);
  }
  if (scene.Sometimes(Feature::kMatrices, 20)) return RandomMatrix(scene, leaves);
  const bool stresses_structs = scene.plan.stressed.Has(Feature::kStructs);
  if (scene.Sometimes(Feature::kStructs, stresses_structs ? 55 : 35)) {
    std::array<TypeId, 4> members;
    const uint32_t count = random.OneIn(8) ? 1 : random.Between(2, std::min(leaves, 3U));
    for (uint32_t i = 0; i < count; ++i) {
      const bool repeats = i > 0 && random.OneIn(4);
      const uint32_t share = random.OneIn(2) ? leaves / count : leaves - count + 1;
      members[i] = repeats ? members[i - 1] : Grow(scene, random.OneIn(3) ? 1 : share, depth - 1);
    }
    if (!scene.Sometimes(Feature::kDeadCode, 8))
      return Struct(scene, std::span(members).first(count));
    members[count] = Struct(scene, {});
    std::swap(members[count], members[random.Below(count + 1)]);
    return Struct(scene, std::span(members).first(count + 1));
  }
  const uint32_t longest = std::min(leaves, random.OneIn(5) ? 9U : random.Between(2, 4));
  const uint32_t length = random.OneIn(14) ? 1 : random.Between(2, longest);
  return scene.types().Array(Grow(scene, random.OneIn(4) ? 1 : leaves / length, depth - 1), length);
}

}  // namespace

ir::Scalar RandomScalar(Scene& scene) {
  Random& random = scene.random;
  if (scene.Sometimes(Feature::kBools, 25)) return kBool;
  if (scene.Sometimes(Feature::kSmallBits, 40)) return random.OneOf({kU8, kI8, kU16, kI16, kF16});
  if (scene.Sometimes(Feature::kWideBits, 40)) return random.OneOf({kU64, kI64, kF64});
  return random.OneOf({kU32, kU32, kI32, kF32});
}

TypeId RandomLeaf(Scene& scene) {
  Random& random = scene.random;
  const bool likes_vectors = scene.plan.features.HasAny(
      {Feature::kVectorArrays, Feature::kPartialStores, Feature::kComponentDerefs});
  uint32_t components = random.Percent(likes_vectors ? 20 : 50) ? 1 : random.Between(2, 4);
  if (scene.Sometimes(Feature::kWideVectors, 35)) components = random.OneOf({5, 8, 8, 16});
  return TypeTable::Vector(RandomScalar(scene), components);
}

TypeId RandomType(Scene& scene, uint32_t leaves) {
  while (true) {
    const TypeId type = Grow(scene, leaves, 4);
    if (scene[type].scalar_count <= kMaxTrackedScalars) return type;
    leaves /= 2;
  }
}

TypeId Wrap(Scene& scene, TypeId inner) {
  if (scene[inner].scalar_count > kMaxTrackedScalars / 3 || scene[inner].depth > 4) return inner;
  if (!scene.Sometimes(Feature::kStructs, 50)) {
    return scene.types().Array(inner, scene.random.Between(2, 3));
  }
  std::array<TypeId, 2> members = {inner, scene.random.OneIn(2) ? inner : FamiliarLeaf(scene)};
  if (scene.random.OneIn(2)) std::swap(members[0], members[1]);
  return Struct(scene, members);
}

TypeId WithLayout(Scene& scene, TypeId id, bool padded) {
  TypeTable& types = scene.types();
  const ir::Type type = types[id];
  const auto room = [&](uint32_t size, uint32_t alignment) {
    return static_cast<uint32_t>(ir::AlignUp(size, padded ? 16 : alignment));
  };
  if (type.is_leaf()) return id;
  if (type.kind == ir::TypeKind::kMatrix) {
    const uint32_t rows = types[type.element].length;
    const bool row_major = scene.random.OneIn(4);
    const uint32_t stride = room((row_major ? type.length : rows) * type.alignment, type.alignment);
    return types.Matrix(type.scalar, type.length, rows, stride, row_major);
  }
  if (type.is_array()) {
    const TypeId element = WithLayout(scene, type.element, padded);
    return types.Array(element, type.length, room(types[element].size, types[element].alignment));
  }
  std::vector<ir::Member> members(types.Members(id).begin(), types.Members(id).end());
  uint32_t end = 0;
  for (ir::Member& member : members) {
    member.type = WithLayout(scene, member.type, padded);
    member.has_offset = true;
    member.offset = room(end, types[member.type].alignment);
    end = member.offset + types[member.type].size;
  }
  return types.Struct(std::string(types.StructName(id)), std::move(members), type.is_block);
}

TypeId Struct(Scene& scene, std::span<const TypeId> member_types, bool is_block) {
  std::vector<ir::Member> members;
  members.reserve(member_types.size());
  for (const TypeId type : member_types) {
    members.push_back({std::string(1, static_cast<char>('a' + members.size())), type});
  }
  const uint32_t number = scene.types().own_ids().last.index() - TypeTable::kFirstOwnId;
  return scene.types().Struct((is_block ? "B" : "S") + std::to_string(number), std::move(members),
                              is_block);
}

TypeId Block(Scene& scene, std::initializer_list<TypeId> members) {
  return WithLayout(scene, Struct(scene, members, /*is_block=*/true), scene.random.OneIn(4));
}

void FillPalette(Scene& scene) {
  Random& random = scene.random;
  scene.palette.clear();
  scene.palette.push_back(RandomLeaf(scene));
  if (scene.plan.dense_control) return;
  for (uint32_t count = random.Between(1, 3); count > 0; --count) {
    const bool extends = scene.palette.size() > 1 && random.OneIn(3);
    scene.palette.push_back(extends ? Wrap(scene, scene.palette.back())
                                    : RandomType(scene, random.OneOf({2, 3, 4, 4, 6, 9, 16})));
  }
  if (scene.plan.required.Has(Feature::kStructs) &&
      !scene[scene.types().WithoutArrays(scene.palette.back())].is_struct()) {
    const std::array<TypeId, 2> members = {RandomType(scene, 1), RandomType(scene, 3)};
    const TypeId type = Struct(scene, members);
    if (scene[type].scalar_count <= kMaxTrackedScalars) scene.palette.push_back(type);
  }
}

bool AnyLeaf(const TypeTable& types, TypeId id, bool (*test)(const ir::Type&)) {
  const ir::Type& type = types[id];
  if (type.is_leaf()) return test(type);
  if (!type.is_struct()) return AnyLeaf(types, type.element, test);
  return std::ranges::any_of(types.Members(id), [&](const ir::Member& member) {
    return AnyLeaf(types, member.type, test);
  });
}

bool HasBools(const TypeTable& types, TypeId type) {
  return AnyLeaf(types, type, [](const ir::Type& leaf) { return leaf.scalar == kBool; });
}

bool IsDense(const TypeTable& types, TypeId type) {
  if (!types[type].has_layout || HasBools(types, type)) return false;
  uint32_t bytes = 0;
  types.ForEachLeaf(type, [&](TypeId leaf, uint32_t /*offset*/) {
    bytes += types[leaf].length * BytesOf(types[leaf].scalar);
  });
  return bytes == types[type].size;
}

uint32_t CountLeaves(const TypeTable& types, TypeId id) {
  const ir::Type& type = types[id];
  if (type.is_leaf()) return 1;
  if (!type.is_struct()) return type.length * CountLeaves(types, type.element);
  uint32_t count = 0;
  for (const ir::Member& member : types.Members(id)) count += CountLeaves(types, member.type);
  return count;
}

bool Contains(const TypeTable& types, TypeId id, TypeId part) {
  const ir::Type& type = types[id];
  if (type.bare_hash == types[part].bare_hash) return true;
  if (type.is_leaf()) return false;
  if (!type.is_struct()) return Contains(types, type.element, part);
  return std::ranges::any_of(types.Members(id), [&](const ir::Member& member) {
    return Contains(types, member.type, part);
  });
}

}  // namespace passdiff::fuzz::generate
