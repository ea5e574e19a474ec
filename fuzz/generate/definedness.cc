#include "fuzz/generate/definedness.h"

#include "fuzz/generate/places.h"
#include "fuzz/generate/values.h"

namespace passdiff::fuzz::generate {
namespace {

// A bit for each scalar at which the place may start.
Scalars Starts(const Scene& scene, const Place& place) {
  TypeId type = scene.roots[place.root].type;
  if (place.out_of_bounds || scene[type].scalar_count > kMaxTrackedScalars) return 0;
  Scalars starts = 1;
  for (const Index& index : std::span(place.path).first(place.depth)) {
    Scalars next = 0;
    for (uint32_t i = index.low; i <= index.high; ++i) {
      next |= starts << scene.types().ChildScalarIndex(type, i);
    }
    starts = next;
    type = scene.types().Child(type, index.low);
  }
  return starts;
}

}  // namespace

Scalars Footprint(const Scene& scene, const Place& place, Lanes lanes) {
  const ir::Type& type = scene[place.type];
  // The parts do not overlap, so the product lays one copy of the pattern at each start.
  return Starts(scene, place) * (ir::LowBits(type.scalar_count) & (type.is_leaf() ? lanes : ~0ULL));
}

Lanes DefinedLanes(const Scene& scene, const Place& place) {
  const uint32_t components = scene[place.type].length;
  if (place.out_of_bounds) return 0;
  if (scene.roots[place.root].given) return LanesOf(components);
  const Scalars starts = Starts(scene, place);
  Lanes lanes = 0;
  for (uint32_t i = 0; i < components; ++i) {
    if ((starts << i & ~scene.defined[place.root]) == 0) lanes |= 1U << i;
  }
  return lanes;
}

bool IsDefined(const Scene& scene, const Place& place) {
  return scene.roots[place.root].given ||
         (Footprint(scene, place) & ~scene.defined[place.root]) == 0;
}

void NoteWrite(Scene& scene, const Place& place, Lanes lanes) {
  const Scalars footprint = Footprint(scene, place, lanes);
  scene.roots[place.root].unread |= footprint;
  if (IsDirect(place)) scene.defined[place.root] |= footprint;
}

void NoteRead(Scene& scene, const Place& place) {
  scene.roots[place.root].unread &= ~Footprint(scene, place);
}

void Meet(Definedness& into, const Definedness& other) {
  for (unsigned i = 0; i < kMaxRoots; ++i) into[i] &= other[i];
}

Definedness Unreached() {
  Definedness all;
  all.fill(~Scalars{0});
  return all;
}

}  // namespace passdiff::fuzz::generate
