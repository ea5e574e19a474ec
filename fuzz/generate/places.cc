#include "fuzz/generate/places.h"

#include <algorithm>
#include <optional>

#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"
#include "fuzz/generate/varyings.h"

namespace passdiff::fuzz::generate {
namespace {

constexpr ir::Modes kVectorIndexableModes =
    ir::kGenericModes | ir::Modes{Mode::kBuffer, Mode::kUniformBuffer, Mode::kPushConstant};

bool Suits(const Scene& scene, const Root& root, Use use) {
  return scene.CanReach(root) && (use == Use::kRead || root.writable);
}

// Picks among the roots that pass `test`, and counts them.
template <typename Test>
std::optional<unsigned> PickRoot(Scene& scene, Use use, uint32_t& count, const Test& test) {
  std::optional<unsigned> chosen;
  count = 0;
  for (unsigned slot = 0; slot < kMaxRoots; ++slot) {
    const Root& root = scene.roots[slot];
    if (Suits(scene, root, use) && test(root) && scene.random.OneIn(++count)) chosen = slot;
  }
  return chosen;
}

// A step from a place, at random, but not into a struct without members.
Index RandomStep(Scene& scene, const Place& place) {
  Random& random = scene.random;
  const ir::Type& type = scene[place.type];
  uint32_t length = type.length;
  if (type.is_struct() || !random.Percent(scene.plan.dynamic_indices)) {
    // The last elements of a partly used array stay untouched.
    const bool is_partly_used = scene.roots[place.root].read_lanes != kAllLanes;
    if (is_partly_used && type.is_array() && !random.OneIn(8)) length = (length + 1) / 2;
    const uint32_t child = random.Below(length);
    const bool is_empty = scene[scene.types().Child(place.type, child)].scalar_count == 0;
    return is_empty ? RandomStep(scene, place) : Index{.low = child, .high = child};
  }
  if (length <= 2 || random.Percent(70)) return DynamicIndex(scene, 0, length - 1);
  const uint32_t low = random.Below(length - 1);
  return DynamicIndex(scene, low, low + 1);
}

// A recent place, with new indices for those that have left scope.
std::optional<Place> PickRecent(Scene& scene, Use use) {
  if (scene.recent_count == 0) return std::nullopt;
  const uint32_t kept = std::min<uint32_t>(scene.recent_count, scene.recent.size());
  const uint32_t age = std::min(scene.random.Below(kept), scene.random.Below(kept + 2));
  Place place = scene.recent[(scene.recent_count - 1 - age) % scene.recent.size()];
  const Root& root = scene.roots[place.root];
  if (root.serial != place.serial || !Suits(scene, root, use)) return std::nullopt;
  for (Index& index : std::span(place.path).first(place.depth)) {
    const bool is_lost =
        index.value && (place.function != scene.frame().id || !scene.InScope(index.value));
    if (is_lost) index = DynamicIndex(scene, index.low, index.high);
    if (index.is_wildcard) {
      const uint32_t element = scene.random.Between(index.low, index.high);
      index = {.low = element, .high = element};
    }
  }
  place.function = scene.frame().id;
  return place;
}

// Chooses one step again, and keeps the later ones where they still fit.
Place NearMiss(Scene& scene, const Place& place) {
  const unsigned level = scene.random.Below(place.depth);
  Place result = StepDown(scene, Above(scene, place, level));
  if (result.type != Above(scene, place, level + 1).type) return result;
  for (unsigned i = level + 1; i < place.depth; ++i) Descend(scene, result, place.path[i]);
  return result;
}

Place DownToType(Scene& scene, Place place, TypeId type) {
  while (scene[place.type].bare_hash != scene[type].bare_hash) {
    const Index step = RandomStep(scene, place);
    if (Contains(scene.types(), scene.types().Child(place.type, step.low), type)) {
      Descend(scene, place, step);
    }
  }
  return place;
}

}  // namespace

Place WholeOf(const Scene& scene, unsigned root) {
  return {.root = root,
          .serial = scene.roots[root].serial,
          .function = scene.frame().id,
          .type = scene.roots[root].type};
}

Place Below(const Scene& scene, const Place& place, const Index& index) {
  Place below = place;
  Descend(scene, below, index);
  return below;
}

Place Child(const Scene& scene, const Place& place, uint32_t index) {
  return Below(scene, place, {.low = index, .high = index});
}

Place Above(const Scene& scene, const Place& place, unsigned depth) {
  Place result = place;
  result.depth = depth;
  result.type = scene.roots[place.root].type;
  for (unsigned i = 0; i < depth; ++i) {
    result.type = scene.types().Child(result.type, place.path[i].low);
  }
  return result;
}

Place StepDown(Scene& scene, const Place& place) {
  return Below(scene, place, RandomStep(scene, place));
}

bool CanIndexComponents(const Scene& scene, const Place& place) {
  const Root& root = scene.roots[place.root];
  return scene.Has(Feature::kComponentDerefs) && scene[place.type].kind == ir::TypeKind::kVector &&
         kVectorIndexableModes.HasAll(root.modes) && !root.overhangs();
}

Place DownToLeaf(Scene& scene, Place place, bool allow_component) {
  while (!scene[place.type].is_leaf()) Descend(scene, place, RandomStep(scene, place));
  if (allow_component && CanIndexComponents(scene, place) && scene.random.Percent(30)) {
    Descend(scene, place, RandomStep(scene, place));
  }
  return place;
}

bool IsDirect(const Place& place) {
  return std::ranges::none_of(std::span(place.path).first(place.depth),
                              [](const Index& index) { return static_cast<bool>(index.value); });
}

bool IsSame(const Place& a, const Place& b) {
  return a.root == b.root &&
         std::ranges::equal(std::span(a.path).first(a.depth), std::span(b.path).first(b.depth));
}

Place PickPlace(Scene& scene, Use use) {
  Random& random = scene.random;
  if (random.Percent(scene.plan.locality)) {
    if (const std::optional<Place> recent = PickRecent(scene, use)) {
      if (recent->depth == 0 || random.Percent(55)) return *recent;
      return random.OneIn(3) ? Above(scene, *recent, recent->depth - 1) : NearMiss(scene, *recent);
    }
  }
  uint32_t count = 0;
  const std::optional<unsigned> root =
      PickRoot(scene, use, count, [](const Root&) { return true; });
  if (root && !random.OneIn(count < scene.plan.variables ? 2 : 25)) return WholeOf(scene, *root);
  const Mode mode = RandomMode(scene, use == Use::kWrite);
  TypeId type = random.OneIn(2) ? scene.palette.back() : random.Pick(scene.palette);
  if (ir::kInterfaceModes.Has(mode)) type = VaryingType(scene, mode);
  return WholeOf(scene, AddVariable(scene, mode, type));
}

Place PickPlaceOfType(Scene& scene, Use use, TypeId type, ir::Modes modes) {
  const auto holds = [&](const Root& root) {
    return (modes.empty() || modes.HasAll(root.modes)) &&
           Contains(scene.types(), root.type, type) && !root.overhangs();
  };
  if (scene.random.Percent(scene.plan.locality)) {
    std::optional<Place> recent = PickRecent(scene, use);
    if (recent && holds(scene.roots[recent->root])) {
      while (!Contains(scene.types(), recent->type, type)) {
        recent = Above(scene, *recent, recent->depth - 1);
      }
      return DownToType(scene, *recent, type);
    }
  }
  uint32_t count = 0;
  std::optional<unsigned> root = PickRoot(scene, use, count, holds);
  if (!root || scene.random.OneIn(count == 1 ? 3 : 12)) {
    const Mode mode = modes.empty() ? RandomMode(scene, use == Use::kWrite) : modes.first();
    const TypeId bare = scene.types().Bare(type);
    root = AddVariable(scene, mode, scene.random.OneIn(4) ? Wrap(scene, bare) : bare);
  }
  return DownToType(scene, WholeOf(scene, *root), type);
}

void Remember(Scene& scene, const Place& place) {
  if (!place.out_of_bounds) scene.recent[scene.recent_count++ % scene.recent.size()] = place;
}

Place PushOutOfBounds(Scene& scene, Place place) {
  if (place.depth == 0) return place;
  Random& random = scene.random;
  unsigned level = random.Below(place.depth);
  while (level > 0 && scene[Above(scene, place, level).type].is_struct()) --level;
  const ir::Type& parent = scene[Above(scene, place, level).type];
  if (parent.is_struct() || place.path[level].is_wildcard) return place;
  const uint32_t length = parent.length;
  const uint32_t index = random.OneOf({length, length, length, length + 1, 1U << 20, UINT32_MAX});
  place.path[level] = scene.Sometimes(Feature::kDynamicIndices, 15)
                          ? DynamicIndex(scene, length, length + 1)
                          : Index{.low = index, .high = index};
  place.out_of_bounds = true;
  return place;
}

}  // namespace passdiff::fuzz::generate
