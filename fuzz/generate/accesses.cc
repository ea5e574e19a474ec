#include "fuzz/generate/accesses.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/observe.h"
#include "fuzz/generate/places.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"
#include "fuzz/generate/varyings.h"

namespace passdiff::fuzz::generate {
namespace {

using ir::Access;
using ir::TypeTable;

ir::AccessFlags RandomAccess(Scene& scene, const Place& place) {
  const ir::Modes modes = scene.roots[place.root].modes;
  if (!ir::kCoherentModes.HasAll(modes)) return {};
  if (scene.Sometimes(Feature::kVolatile, 25)) return Access::kVolatile;
  return scene.random.OneIn(12) ? Access::kCoherent : ir::AccessFlags();
}

// Only code that never runs may write out of bounds.
Place MaybeOutOfBounds(Scene& scene, const Place& place, Use use) {
  const uint32_t percent = scene.never_runs ? 45 : use == Use::kRead ? 6 : 0;
  return scene.Sometimes(Feature::kOutOfBounds, percent) ? PushOutOfBounds(scene, place) : place;
}

// The lanes that a root is used in, as far as this leaf has any of them.
Lanes Within(const Scene& scene, const Place& leaf, Lanes used) {
  const Lanes all = LanesOf(scene[leaf.type].length);
  return (all & used) != 0 ? all & used : all;
}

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

void EmitAtomic(Scene& scene) {
  Random& random = scene.random;
  Place place = DownToLeaf(scene, PickPlace(scene, Use::kWrite));
  if (CanIndexComponents(scene, place)) place = StepDown(scene, place);
  // Only kernels have atomics on memory that no other invocation sees.
  const ir::Modes modes =
      scene.is_kernel() ? ir::kGenericModes : ir::Modes{Mode::kBuffer, Mode::kShared};
  if (scene[place.type].length != 1 || BitsOf(scene[place.type].scalar) < 32 ||
      !modes.HasAll(scene.roots[place.root].modes)) {
    const ir::Modes shared_by_all = scene.is_kernel() ? Mode::kGlobal : Mode::kBuffer;
    place = PickPlaceOfType(scene, Use::kWrite, TypeTable::Vector(ir::Scalar::kU32),
                            scene.Sometimes(Feature::kShared, 60) ? Mode::kShared : shared_by_all);
  }
  Define(scene, place);
  const ir::Type type = scene[place.type];
  const ValueId data = MakeValue(scene, place.type);
  ir::Builder builder = scene.builder();
  ValueId old;
  if (!IsFloat(type.scalar) && random.OneIn(4)) {
    const ValueId expected = MakeValue(scene, place.type);
    old = builder.Add({.op = Op::kAtomicSwap, .shape = type.shape()},
                      {Deref(scene, place), expected, data});
  } else {
    using enum ir::AtomicOp;
    const ir::AtomicOp op =
        IsFloat(type.scalar) ? kExchange
                             : random.OneOf({kIAdd, kIAdd, kIXor, kUMax, kIMin, kIOr, kExchange});
    old =
        builder.Add({.op = Op::kAtomic, .shape = type.shape(), .index = static_cast<uint32_t>(op)},
                    {Deref(scene, place), data});
  }
  if (!scene.roots[place.root].doubtful && random.OneIn(2)) Observe(scene, old);
  NoteWrite(scene, place);
  Remember(scene, place);
}

void EmitBarrier(Scene& scene) {
  using enum ir::Semantic;
  Random& random = scene.random;
  ir::Modes modes = scene.is_kernel() ? Mode::kGlobal : Mode::kBuffer;
  if (scene.Has(Feature::kShared))
    modes = random.OneOf<ir::Modes>({modes, Mode::kShared, modes | Mode::kShared});
  ir::Builder builder = scene.builder();
  const auto emit = [&](ir::Semantics semantics) {
    builder.Add({.op = Op::kBarrier, .modes = modes, .index = semantics.bits()});
  };
  if (random.OneIn(4)) {
    // An acquire alone undefines what has not been released, so a release comes shortly before.
    emit(kRelease);
    if (random.OneIn(2)) return;
    EmitLoad(scene);
    emit(kAcquire);
  } else if (scene.Has(Feature::kShared) && scene.frame().nesting == 0 && random.OneIn(2)) {
    emit({kAcquire, kRelease, kExecution});
  } else {
    emit({kAcquire, kRelease});
  }
}

void EmitInterpolation(Scene& scene) {
  Place leaf = DownToLeaf(scene, PickPlace(scene, Use::kRead));
  if (scene.roots[leaf.root].modes != Mode::kInput || scene[leaf.type].scalar != ir::Scalar::kF32) {
    const TypeId type = TypeTable::Vector(ir::Scalar::kF32, scene.random.OneOf({1, 4}));
    leaf = PickPlaceOfType(scene, Use::kRead, type, Mode::kInput);
  }
  if (scene.roots[leaf.root].modes != Mode::kInput) return;
  ir::Instruction instruction{.op = Op::kInterpAtCentroid, .shape = scene[leaf.type].shape()};
  std::array<ir::Operand, 2> operands;
  if (!scene.random.OneIn(3)) {
    const bool has_offset = scene.random.OneIn(2);
    instruction.op = has_offset ? Op::kInterpAtOffset : Op::kInterpAtSample;
    operands[1] = MakeValue(scene, TypeTable::Vector(ir::Scalar::kU32, has_offset ? 2 : 1));
  }
  operands[0] = Deref(scene, leaf);
  Observe(scene, scene.builder().Add(
                     instruction, std::span(operands).first(Info(instruction.op).operand_count)));
  Remember(scene, leaf);
}

void EmitConstantLoad(Scene& scene) {
  Random& random = scene.random;
  std::vector<uint8_t>& data = scene.shader->constant_data;
  if (data.empty()) {
    data.resize(random.Between(8, 40));
    for (uint8_t& byte : data) byte = random.Below(256);
  }
  const auto words = static_cast<uint32_t>(data.size() / 4);
  const uint32_t first = random.Below(words - 1);
  const uint32_t count = words - first;
  const uint32_t components = random.Between(1, 2);
  ir::Builder builder = scene.builder();
  const ValueId offset = builder.Const(32, uint64_t{4} * random.Below(count - components + 1));
  Observe(scene, builder.Add({.op = Op::kLoadConstant,
                              .shape = ir::MakeShape(32, components),
                              .base = 4 * first,
                              .range = 4 * count,
                              .align_mul = 4},
                             {offset}));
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
