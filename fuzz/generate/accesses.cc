#include "fuzz/generate/accesses.h"

#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/observe.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz::generate {
namespace {

// The lanes that a root is used in, as far as this leaf has any of them.
Lanes Within(const Scene& scene, const Place& leaf, Lanes used) {
  const Lanes all = LanesOf(scene[leaf.type].length);
  return (all & used) != 0 ? all & used : all;
}

}  // namespace

ir::AccessFlags RandomAccess(Scene& scene, const Place& place) {
  const ir::Modes modes = scene.roots[place.root].modes;
  if (!ir::kCoherentModes.HasAll(modes)) return {};
  if (scene.Sometimes(Feature::kVolatile, 25)) return ir::Access::kVolatile;
  return scene.random.OneIn(12) ? ir::Access::kCoherent : ir::AccessFlags();
}

Place MaybeOutOfBounds(Scene& scene, const Place& place, Use use) {
  const uint32_t percent = scene.never_runs ? 45 : use == Use::kRead ? 6 : 0;
  return scene.Sometimes(Feature::kOutOfBounds, percent) ? PushOutOfBounds(scene, place) : place;
}

ValueId LoadFrom(Scene& scene, const Place& leaf) {
  const Root& root = scene.roots[leaf.root];
  const Lanes lanes = DefinedLanes(scene, leaf) & Within(scene, leaf, root.read_lanes);
  const ValueId value = scene.builder().Load(Deref(scene, leaf), RandomAccess(scene, leaf));
  NoteRead(scene, leaf);
  Remember(scene, leaf);
  if (lanes == 0 || root.doubtful) {
    if (root.doubtful || scene.random.OneIn(2)) ObserveAlone(scene, value, root.read_lanes);
  } else {
    Offer(scene, value, lanes);
    Observe(scene, value,
            scene.Sometimes(Feature::kVectorArrays, 15) ? SomeLanes(scene.random, lanes) : lanes);
  }
  return value;
}

void StoreTo(Scene& scene, const Place& leaf, Lanes lanes, ValueId value) {
  lanes &= LanesOf(scene[leaf.type].length);
  if (!value) value = MakeValue(scene, leaf.type, lanes);
  scene.builder().Store(Deref(scene, leaf), value, lanes, RandomAccess(scene, leaf));
  NoteWrite(scene, leaf, lanes);
  Remember(scene, leaf);
}

void Define(Scene& scene, unsigned root, Scalars scalars) {
  const Scalars missing = scalars & ~scene.defined[root];
  if (scene.roots[root].given || missing == 0) return;
  uint32_t first = 0;
  ForEachLeaf(scene, WholeOf(scene, root), [&](const Place& leaf) {
    const uint32_t components = scene[leaf.type].length;
    const auto lanes = static_cast<Lanes>(missing >> first & LanesOf(components));
    first += components;
    if (lanes == 0) return;
    StoreTo(scene, leaf, scene.Sometimes(Feature::kMaskedStores, 50) ? lanes : kAllLanes);
  });
}

void Define(Scene& scene, const Place& place) {
  Define(scene, place.root, Footprint(scene, place));
}

void ReadBack(Scene& scene, bool globals, uint32_t limit) {
  const unsigned start = scene.random.Below(kMaxRoots);
  for (unsigned i = 0; i < kMaxRoots; ++i) {
    const unsigned slot = (start + i) % kMaxRoots;
    const Root& root = scene.roots[slot];
    const bool is_observed = root.modes.HasAny({Mode::kOutput, Mode::kBuffer, Mode::kGlobal});
    if (!root.variable || !scene.CanReach(root) || is_observed || root.unread == 0 ||
        (!root.function && !globals) || scene.random.OneIn(8)) {
      continue;
    }
    ForEachLeaf(scene, WholeOf(scene, slot), [&](const Place& leaf) {
      if (scene.size() + scene.frame().unobserved.size() < limit &&
          (Footprint(scene, leaf) & root.unread) != 0 && DefinedLanes(scene, leaf) != 0) {
        LoadFrom(scene, leaf);
      }
    });
  }
}

void EmitLoad(Scene& scene) {
  Place leaf;
  for (unsigned tries = 0; tries < 3; ++tries) {
    leaf = DownToLeaf(scene, PickPlace(scene, Use::kRead));
    if (DefinedLanes(scene, leaf) != 0) break;
  }
  const Lanes wanted = Within(scene, leaf, scene.roots[leaf.root].read_lanes);
  if ((DefinedLanes(scene, leaf) & wanted) == 0 && !scene.random.OneIn(20)) {
    Define(scene, leaf.root, Footprint(scene, leaf, wanted));
  }
  LoadFrom(scene, MaybeOutOfBounds(scene, leaf, Use::kRead));
}

void EmitStore(Scene& scene) {
  const Place leaf = DownToLeaf(scene, PickPlace(scene, Use::kWrite));
  // A store that may miss shows only where all that it may hit is defined.
  if (!IsDirect(leaf) && scene.random.Percent(70)) Define(scene, leaf);
  // As in `x += y`.
  if (scene.plan.dense_control && IsDefined(scene, leaf) && scene.random.OneIn(2))
    LoadFrom(scene, leaf);
  const Root& root = scene.roots[leaf.root];
  Lanes lanes = kAllLanes;
  if (root.pointer || scene.Has(Feature::kMaskedStores))
    lanes = Within(scene, leaf, root.write_lanes);
  if (scene.Sometimes(Feature::kMaskedStores, 45)) lanes = SomeLanes(scene.random, lanes);
  StoreTo(scene, MaybeOutOfBounds(scene, leaf, Use::kWrite), lanes);
}

void EmitDeadCode(Scene& scene) {
  if (scene.random.OneIn(3)) {
    const unsigned root =
        AddVariable(scene, RandomMode(scene, false), scene.random.Pick(scene.palette));
    if (scene.roots[root].writable && scene.random.OneIn(2)) {
      StoreTo(scene, DownToLeaf(scene, WholeOf(scene, root)));
    }
    scene.roots[root] = {};
    return;
  }
  Place place = PickPlace(scene, Use::kRead);
  if (scene.random.OneIn(2)) place = MaybeOutOfBounds(scene, DownToLeaf(scene, place), Use::kRead);
  const ValueId deref = Deref(scene, place);
  if (scene[place.type].is_leaf() && scene.random.OneIn(2)) scene.builder().Load(deref);
}

}  // namespace passdiff::fuzz::generate
