#include "fuzz/generate/copies.h"

#include <optional>
#include <utility>

#include "fuzz/generate/accesses.h"
#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/places.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz::generate {
namespace {

// A source is mostly defined. What is undefined in it must not spoil a place that loads rely on.
void PrepareCopy(Scene& scene, const Place& destination, const Place& source) {
  if (IsDefined(scene, source) && !scene.roots[source.root].doubtful) return;
  const Root& root = scene.roots[destination.root];
  const bool is_blank = root.variable && ir::kTemporaryModes.HasAll(root.modes) && !root.given &&
                        (Footprint(scene, destination) & scene.defined[destination.root]) == 0;
  if (!is_blank || scene.repeats > 1 || scene.random.OneIn(2)) Define(scene, source);
}

// Whether two places may overlap without being the same, which a copy's sides must not: two shared
// blocks of different types do.
bool MayStraddle(const Scene& scene, const Place& a, const Place& b) {
  const Root& first = scene.roots[a.root];
  const Root& second = scene.roots[b.root];
  return scene.Has(Feature::kAliasedBuffers) && first.modes.Has(Mode::kShared) &&
         second.modes.Has(Mode::kShared) && first.type != second.type &&
         scene[a.type].scalar_count > 1;
}

// A place that is no leaf, if a few tries find one.
std::optional<Place> PickAggregate(Scene& scene, Use use) {
  for (unsigned tries = 0; tries < 3; ++tries) {
    Place place = PickPlace(scene, use);
    while (place.depth > 0 && (scene[place.type].is_leaf() || scene.random.OneIn(3))) {
      place = Above(scene, place, place.depth - 1);
    }
    while (!scene[place.type].is_leaf()) {
      const Place below = StepDown(scene, place);
      const bool is_block = scene[scene.types().WithoutArrays(place.type)].is_block;
      if (!is_block && (scene[below.type].is_leaf() || !scene.random.OneIn(4))) return place;
      place = below;
    }
  }
  return std::nullopt;
}

// A copy of a place to itself is worth having, but seldom.
Place PickPartner(Scene& scene, Use use, const Place& place) {
  Place other = PickPlaceOfType(scene, use, place.type);
  if (scene.random.OneIn(12)) return other;
  const uint32_t usual = std::exchange(scene.plan.locality, 0);
  for (unsigned tries = 0; tries < 6 && IsSame(other, place); ++tries) {
    other = PickPlaceOfType(scene, use, place.type);
  }
  scene.plan.locality = usual;
  return other;
}

void CopyWithPartner(Scene& scene, const Place& place, bool is_source) {
  const Place other = PickPartner(scene, is_source ? Use::kWrite : Use::kRead, place);
  CopyTo(scene, is_source ? other : place, is_source ? place : other);
}

// What a parameter that is passed by value, or a `const` local, comes to.
void EmitSnapshot(Scene& scene) {
  TypeId type = scene.random.Pick(scene.palette);
  if (scene[type].is_leaf() || scene.random.OneIn(3)) type = Wrap(scene, type);
  const Place from = PickPlaceOfType(
      scene, Use::kRead, type,
      scene.random.OneOf<ir::Modes>({Mode::kUniform, Mode::kUniformBuffer, Mode::kFunction, {}}));
  const Place to = WholeOf(scene, AddVariable(scene, Mode::kFunction, scene.types().Bare(type)));
  CopyTo(scene, to, from);
  scene.roots[to.root].writable = false;
  LoadFrom(scene, DownToLeaf(scene, to));
}

// The first level of arrays or columns at or below a place.
std::optional<Place> DownToArray(Scene& scene, Place place) {
  while (scene[place.type].is_struct()) place = StepDown(scene, place);
  if (scene[place.type].is_leaf()) return std::nullopt;
  return place;
}

Place Wildcard(const Scene& scene, const Place& array) {
  return Below(scene, array, {.high = scene[array.type].length - 1, .is_wildcard = true});
}

}  // namespace

void CopyTo(Scene& scene, const Place& destination, const Place& source) {
  if (MayStraddle(scene, destination, source)) return;
  PrepareCopy(scene, destination, source);
  const ValueId to = Deref(scene, MaybeOutOfBounds(scene, destination, Use::kWrite));
  const ValueId from =
      Deref(scene, scene.never_runs ? MaybeOutOfBounds(scene, source, Use::kRead) : source);
  const ir::AccessFlags access = RandomAccess(scene, destination);
  scene.builder().Copy(to, from, access, RandomAccess(scene, source));
  if (scene.roots[source.root].doubtful) scene.roots[destination.root].doubtful = true;
  if (IsDefined(scene, source)) {
    NoteWrite(scene, destination);
  } else {
    ForEachLeaf(scene, source, [&](const Place& leaf) {
      Place twin = destination;
      for (unsigned i = source.depth; i < leaf.depth; ++i) Descend(scene, twin, leaf.path[i]);
      NoteWrite(scene, twin, DefinedLanes(scene, leaf));
    });
  }
  Remember(scene, source);
  Remember(scene, destination);
}

void EmitLeafCopy(Scene& scene) {
  const bool is_source = scene.random.OneIn(2);
  const Place leaf = DownToLeaf(scene, PickPlace(scene, is_source ? Use::kRead : Use::kWrite));
  const Root& root = scene.roots[leaf.root];
  if (!root.overhangs()) CopyWithPartner(scene, leaf, is_source);
}

void EmitAggregateCopy(Scene& scene) {
  if (scene.plan.snapshots != 0 && scene.random.Percent(scene.plan.snapshots)) {
    return EmitSnapshot(scene);
  }
  const bool is_source = scene.random.OneIn(2);
  const std::optional<Place> place = PickAggregate(scene, is_source ? Use::kRead : Use::kWrite);
  if (place && scene[place->type].scalar_count <= kMaxTrackedScalars) {
    CopyWithPartner(scene, *place, is_source);
  }
}

void EmitWildcardCopy(Scene& scene) {
  const std::optional<Place> aggregate = PickAggregate(scene, Use::kWrite);
  std::optional<Place> to = aggregate ? DownToArray(scene, *aggregate) : std::nullopt;
  if (!to || scene[to->type].scalar_count > kMaxTrackedScalars) return;
  Place from = Wildcard(scene, PickPartner(scene, Use::kRead, *to));
  to = Wildcard(scene, *to);
  // Both sides go down in step, by the same way or by another that ends in the same type.
  while (!scene[to->type].is_leaf() && !scene.Sometimes(Feature::kAggregateCopies, 20)) {
    if (!scene[to->type].is_struct() && scene.random.OneIn(2)) {
      to = Wildcard(scene, *to);
      from = Wildcard(scene, from);
      continue;
    }
    to = StepDown(scene, *to);
    const Place other = StepDown(scene, from);
    const bool matches = scene[other.type].bare_hash == scene[to->type].bare_hash;
    from = matches ? other : Below(scene, from, to->path[to->depth - 1]);
  }
  CopyTo(scene, *to, from);
}

void EmitMemcpy(Scene& scene) {
  Random& random = scene.random;
  const bool is_source = random.OneIn(2);
  Place first = PickPlace(scene, is_source ? Use::kRead : Use::kWrite);
  if (!IsDense(scene.types(), first.type)) first = DownToLeaf(scene, first);
  const ir::Modes modes = ir::kGenericModes | Mode::kBuffer;
  if (!IsDense(scene.types(), first.type) || scene[first.type].is_block ||
      scene[first.type].scalar_count > kMaxTrackedScalars ||
      !modes.HasAll(scene.roots[first.root].modes) || scene.roots[first.root].pointer) {
    return;
  }
  Place second = PickPlaceOfType(scene, Use::kWrite, first.type, modes);
  if (IsSame(second, first)) {
    second = WholeOf(scene, AddVariable(scene, Mode::kFunction, first.type));
  }
  if (MayStraddle(scene, first, second) ||
      (second.root == first.root && (Footprint(scene, second) & Footprint(scene, first)) != 0) ||
      !IsDense(scene.types(), second.type))
    return;
  const Place& to = is_source ? second : first;
  const Place& from = is_source ? first : second;
  const uint32_t whole = scene[from.type].size;
  const uint32_t bytes = random.OneIn(4) ? random.Between(1, whole) : whole;
  Define(scene, from);
  if (bytes != whole) Define(scene, to);
  const ValueId destination = Deref(scene, to);
  const ValueId source = Deref(scene, from);
  const ValueId size = bytes != whole && scene.Sometimes(Feature::kDynamicIndices, 40)
                           ? DynamicIndex(scene, 0, bytes).value
                           : ConstantIndex(scene, bytes);
  scene.builder().Add({.op = Op::kMemcpy,
                       .access = RandomAccess(scene, to),
                       .source_access = RandomAccess(scene, from)},
                      {destination, source, size});
  NoteWrite(scene, to);
  Remember(scene, from);
  Remember(scene, to);
}

}  // namespace passdiff::fuzz::generate
