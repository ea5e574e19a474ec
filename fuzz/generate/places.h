// Chooses where an access goes.
#pragma once

#include <utility>

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

enum class Use : uint8_t { kRead, kWrite };

Place WholeOf(const Scene& scene, unsigned root);
inline void Descend(const Scene& scene, Place& place, const Index& index) {
  place.type = scene.types().Child(place.type, index.low);
  place.path[place.depth++] = index;
}
Place Below(const Scene& scene, const Place& place, const Index& index);
Place Child(const Scene& scene, const Place& place, uint32_t index);
// The first `depth` steps of the way.
Place Above(const Scene& scene, const Place& place, unsigned depth);
// One step further down, at random, but not into a struct without members.
Place StepDown(Scene& scene, const Place& place);
// Down to a scalar or vector, and now and then to one component.
Place DownToLeaf(Scene& scene, Place place, bool allow_component = true);
bool CanIndexComponents(const Scene& scene, const Place& place);
bool IsDirect(const Place& place);
bool IsSame(const Place& a, const Place& b);

// Any part of a root: often a recent place, or one that differs from it in a single step.
Place PickPlace(Scene& scene, Use use);
// A place of that type, layout aside, in a new variable if need be. It has one of `modes`, if any
// are given and the type allows.
Place PickPlaceOfType(Scene& scene, Use use, TypeId type, ir::Modes modes = {});
// Makes later accesses likelier to come here.
void Remember(Scene& scene, const Place& place);
// Moves one index just past the end of its array, or far past it.
Place PushOutOfBounds(Scene& scene, Place place);

// Calls `visit` with each leaf below a place, in order.
template <typename Visit>
void ForEachLeaf(const Scene& scene, Place place, const Visit& visit) {
  const auto walk = [&](const auto& self) -> void {
    const TypeId type = place.type;
    if (scene[type].is_leaf()) return visit(std::as_const(place));
    for (uint32_t i = 0; i < scene[type].length; ++i) {
      Descend(scene, place, {.low = i, .high = i});
      self(self);
      --place.depth;
      place.type = type;
    }
  };
  walk(walk);
}

}  // namespace passdiff::fuzz::generate
