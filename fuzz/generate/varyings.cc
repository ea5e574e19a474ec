#include "fuzz/generate/varyings.h"

#include "fuzz/generate/types.h"

namespace passdiff::fuzz::generate {
namespace {

using ir::Builtin;
using ir::Qualifier;
using ir::Scalar;
using ir::TypeTable;

constexpr int32_t kLocationCount = 32;
constexpr int32_t kColourCount = 8;
constexpr TypeId kPositionType = TypeTable::Vector(Scalar::kF32, 4);

bool IsFragment(const Scene& scene) { return scene.plan.stage == ir::Stage::kFragment; }
// Only what passes between two stages can be a struct, a block or interpolated.
bool IsBetweenStages(const Scene& scene, Mode mode) {
  return mode == (IsFragment(scene) ? Mode::kInput : Mode::kOutput);
}
bool IsColour(const Scene& scene, Mode mode) { return IsFragment(scene) && mode == Mode::kOutput; }

int32_t CountLocations(const TypeTable& types, TypeId type) {
  int32_t count = 0;
  types.ForEachLeaf(type, [&](TypeId leaf, uint32_t) { count += types[leaf].size > 16 ? 2 : 1; });
  return count;
}

int32_t FreeLocations(const Scene& scene, Mode mode) {
  return (IsColour(scene, mode) ? kColourCount : kLocationCount) -
         (mode == Mode::kInput ? scene.interface.next_input : scene.interface.next_output);
}

// The builtin that the stage has for that mode and type, if it is still free.
Builtin FreeBuiltin(const Scene& scene, Mode mode, TypeId id) {
  const bool is_fragment = IsFragment(scene);
  const ir::Type& type = scene[id];
  Builtin builtin = Builtin::kNone;
  if (mode == Mode::kSystemValue) {
    if (id == TypeTable::Vector(Scalar::kU32) || id == TypeTable::Vector(Scalar::kI32)) {
      builtin = is_fragment ? Builtin::kSampleId : Builtin::kInstanceIndex;
    }
  } else if (IsBetweenStages(scene, mode)) {
    if (id == kPositionType && !is_fragment) builtin = Builtin::kPosition;
    if (type.is_array() && type.element == TypeTable::Vector(Scalar::kF32) && type.length <= 8) {
      builtin = Builtin::kClipDistance;
    }
  }
  return scene.interface.builtins.Has(builtin) ? Builtin::kNone : builtin;
}

// `copies` is the length of the arrays around a block that this is a member of.
ir::Decorations Locate(Scene& scene, Mode mode, TypeId type, int32_t copies) {
  Random& random = scene.random;
  ir::Decorations decorations{.mode = mode};
  const Builtin builtin = copies == 1 ? FreeBuiltin(scene, mode, type) : Builtin::kNone;
  if (builtin != Builtin::kNone && (mode == Mode::kSystemValue || random.OneIn(2))) {
    scene.interface.builtins |= builtin;
    decorations.builtin = builtin;
    if (builtin == Builtin::kClipDistance) decorations.qualifiers = Qualifier::kCompact;
    return decorations;
  }
  int32_t& next = mode == Mode::kInput ? scene.interface.next_input : scene.interface.next_output;
  decorations.location = next;
  next += copies * CountLocations(scene.types(), type);
  const ir::Type& element = scene[scene.types().WithoutArrays(type)];
  if (element.is_leaf() && BitsOf(element.scalar) == 32 && random.OneIn(4)) {
    decorations.component = random.Between(0, 4 - element.length);
  }
  if (IsBetweenStages(scene, mode)) {
    const bool is_flat = AnyLeaf(scene.types(), type, [](const ir::Type& leaf) {
      return leaf.scalar != Scalar::kF32 && leaf.scalar != Scalar::kF16;
    });
    using enum ir::Interpolation;
    decorations.interpolation =
        is_flat ? kFlat : random.OneOf({kNone, kNone, kFlat, kNoPerspective});
    if (random.OneIn(6)) decorations.qualifiers = Qualifier::kCentroid;
  }
  if (IsColour(scene, mode) && scene.Sometimes(Feature::kFramebufferFetch, 70)) {
    decorations.qualifiers |= Qualifier::kFramebufferFetch;
  }
  return decorations;
}

// Makes the variable's type one of a block's members, if there is room.
bool MakePerMemberBlock(Scene& scene, ir::Variable& variable) {
  Random& random = scene.random;
  const Mode mode = variable.mode();
  std::array<TypeId, 3> members{};
  const uint32_t count = random.Between(1, members.size());
  for (TypeId& member : members) {
    member = random.OneOf({kPositionType, TypeTable::Vector(Scalar::kU32, 2), variable.type});
  }
  members[random.Below(count)] = variable.type;
  TypeId type = Struct(scene, std::span(members).first(count), /*is_block=*/true);
  int32_t copies = 1;
  for (unsigned level = 0; level < 2 && random.Percent(40); ++level) {
    const uint32_t length = random.Between(2, 3);
    type = scene.types().Array(type, length);
    copies *= static_cast<int32_t>(length);
  }
  if (scene[type].scalar_count > kMaxTrackedScalars ||
      CountLocations(scene.types(), type) > FreeLocations(scene, mode)) {
    return false;
  }
  variable.type = type;
  for (uint32_t i = 0; i < count; ++i) {
    variable.members.push_back(Locate(scene, mode, members[i], copies));
  }
  return true;
}

}  // namespace

bool CanBeVarying(const Scene& scene, Mode mode, TypeId type) {
  if (mode == Mode::kSystemValue) return FreeBuiltin(scene, mode, type) != Builtin::kNone;
  const ir::Type& element = scene[scene.types().WithoutArrays(type)];
  if (!IsBetweenStages(scene, mode) && element.is_struct()) return false;
  if (IsColour(scene, mode) && (!element.is_leaf() || BitsOf(element.scalar) == 64)) return false;
  const bool has_odd_leaf = AnyLeaf(scene.types(), type, [](const ir::Type& leaf) {
    return leaf.length > 4 || BitsOf(leaf.scalar) < 16;
  });
  return !has_odd_leaf && CountLocations(scene.types(), type) <= FreeLocations(scene, mode);
}

void DecorateVarying(Scene& scene, ir::Variable& variable) {
  const uint32_t percent = scene.plan.required.Has(Feature::kPerMemberBlocks) ? 90 : 60;
  if (IsBetweenStages(scene, variable.mode()) &&
      scene.Sometimes(Feature::kPerMemberBlocks, percent) && MakePerMemberBlock(scene, variable)) {
    return;
  }
  variable.decorations = Locate(scene, variable.mode(), variable.type, 1);
}

TypeId VaryingType(Scene& scene, Mode mode) {
  const TypeId familiar = scene.random.Pick(scene.palette);
  if (CanBeVarying(scene, mode, familiar)) return familiar;
  if (mode == Mode::kSystemValue) return TypeTable::Vector(Scalar::kI32);
  const TypeId leaf = TypeTable::Vector(Scalar::kF32, scene.random.Between(1, 4));
  return scene.random.OneIn(2) ? leaf : scene.types().Array(leaf, scene.random.Between(2, 3));
}

}  // namespace passdiff::fuzz::generate
