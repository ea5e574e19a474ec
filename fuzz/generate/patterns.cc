#include "fuzz/generate/patterns.h"

#include <algorithm>
#include <vector>

#include "fuzz/generate/accesses.h"
#include "fuzz/generate/copies.h"
#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/places.h"
#include "fuzz/generate/statements.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz::generate {
namespace {

enum class CopyFlaw : uint8_t {
  kNone,
  kSkipped,
  kExchanged,
  kWrongSource,
  kPartial,
  kRepeated,
  kInterrupted,
  kSourceChanged,
  kDestinationChanged,
};

struct Move {
  Place to;
  Place from;
  ValueId loaded;
};

TypeId ArrayToCopy(Scene& scene) {
  const TypeId familiar = scene.random.Pick(scene.palette);
  if (!scene[familiar].is_leaf() && CountLeaves(scene.types(), familiar) <= 6) return familiar;
  const TypeId leaf = scene.palette.front();
  return scene.types().Array(leaf, scene.random.Between(2, 4));
}

// The same elements, with one more or one fewer of them.
TypeId NearlyAsLong(Scene& scene, TypeId id) {
  const ir::Type type = scene[id];
  const uint32_t length =
      type.length > 2 && scene.random.OneIn(2) ? type.length - 1 : type.length + 1;
  const bool fits =
      type.is_array() && length * scene[type.element].scalar_count <= kMaxTrackedScalars;
  return fits ? scene.types().Array(type.element, length) : id;
}

Place DirectPlaceOfType(Scene& scene, Use use, TypeId type, ir::Modes modes) {
  const uint32_t usual = scene.plan.dynamic_indices;
  scene.plan.dynamic_indices /= 4;
  const Place place = PickPlaceOfType(scene, use, type, modes);
  scene.plan.dynamic_indices = usual;
  return place;
}

std::vector<Move> PlanMoves(Scene& scene) {
  Random& random = scene.random;
  const TypeId type = ArrayToCopy(scene);
  const ir::Modes from_modes =
      random.OneOf<ir::Modes>({Mode::kFunction, Mode::kFunction, Mode::kUniform, {}});
  const Place from = DirectPlaceOfType(
      scene, Use::kRead, random.OneIn(6) ? NearlyAsLong(scene, type) : type, from_modes);
  Define(scene, from);
  Place to =
      DirectPlaceOfType(scene, Use::kWrite, type, random.OneIn(8) ? ir::Modes() : Mode::kFunction);
  if (to.root == from.root && to.depth == 0) {
    to = WholeOf(scene, AddVariable(scene, Mode::kFunction, scene.types().Bare(type)));
  }
  std::vector<Move> moves;
  for (uint32_t i = 0; i < std::min(scene[to.type].length, scene[from.type].length); ++i) {
    ForEachLeaf(scene, Child(scene, to, i), [&](const Place& leaf) {
      Place source = from;
      for (unsigned level = to.depth; level < leaf.depth; ++level) {
        source = Below(scene, source, leaf.path[level]);
      }
      moves.push_back({.to = leaf, .from = source});
    });
  }
  return moves;
}

bool IsStillThere(const Scene& scene, const Place& place) {
  return scene.roots[place.root].serial == place.serial;
}

// Runs a statement that is likely to touch `place`. Returns whether the place is still a root's.
bool Interrupt(Scene& scene, const Place& place) {
  Remember(scene, place);
  EmitInterruption(scene);
  return IsStillThere(scene, place);
}

Place PickVector(Scene& scene) {
  for (unsigned tries = 0; tries < 3; ++tries) {
    const Place leaf = DownToLeaf(scene, PickPlace(scene, Use::kWrite), /*allow_component=*/false);
    if (scene[leaf.type].length > 1 && !scene.roots[leaf.root].overhangs()) {
      return leaf;
    }
  }
  return PickPlaceOfType(scene, Use::kWrite,
                         ir::TypeTable::Vector(RandomScalar(scene), scene.random.Between(2, 4)));
}

}  // namespace

void EmitElementCopy(Scene& scene) {
  Random& random = scene.random;
  std::vector<Move> moves = PlanMoves(scene);
  CopyFlaw flaw = CopyFlaw::kNone;
  if (random.Percent(55)) {
    flaw = static_cast<CopyFlaw>(
        random.Between(1, static_cast<uint32_t>(CopyFlaw::kDestinationChanged)));
  }
  const size_t flawed = random.Below(moves.size());
  const Move other = random.Pick(moves);
  if (flaw == CopyFlaw::kExchanged) std::swap(moves[flawed], moves.back());
  if (flaw == CopyFlaw::kRepeated)
    moves.insert(moves.begin() + static_cast<std::ptrdiff_t>(flawed), other);
  if (flaw == CopyFlaw::kWrongSource && other.from.type == moves[flawed].from.type) {
    moves[flawed].from = other.from;
  }
  const bool by_copies = scene.Sometimes(Feature::kCopies, 40);
  if (!by_copies && random.OneIn(4)) {
    for (Move& move : moves) move.loaded = scene.builder().Load(Deref(scene, move.from));
  }
  for (size_t i = 0; i < moves.size(); ++i) {
    Move& move = moves[i];
    const CopyFlaw here = i == flawed ? flaw : CopyFlaw::kNone;
    if (here == CopyFlaw::kSkipped) continue;
    if (!by_copies && !move.loaded) move.loaded = scene.builder().Load(Deref(scene, move.from));
    if (here == CopyFlaw::kSourceChanged && scene.roots[other.from.root].writable) {
      StoreTo(scene, other.from);
    }
    if (here == CopyFlaw::kDestinationChanged) StoreTo(scene, other.to);
    if (here == CopyFlaw::kInterrupted) Interrupt(scene, random.OneIn(2) ? other.from : other.to);
    if (!IsStillThere(scene, move.to) || !IsStillThere(scene, move.from)) return;
    if (scene.roots[move.from.root].doubtful) scene.roots[move.to.root].doubtful = true;
    if (by_copies) {
      CopyTo(scene, move.to, move.from);
    } else {
      const Lanes all = LanesOf(scene[move.to.type].length);
      StoreTo(scene, move.to, here == CopyFlaw::kPartial ? SomeLanes(random, all) : all,
              move.loaded);
    }
  }
  for (const Place& place : {moves[flawed].to, other.to}) {
    if (DefinedLanes(scene, place) != 0 && random.Percent(70)) LoadFrom(scene, place);
  }
}

void EmitPartialStores(Scene& scene) {
  Random& random = scene.random;
  const Place vector = PickVector(scene);
  if (!IsDirect(vector) || random.OneIn(3)) Define(scene, vector);
  const Lanes all = LanesOf(scene[vector.type].length);
  for (uint32_t count = random.Between(2, 4); count > 0; --count) {
    if (CanIndexComponents(scene, vector) && random.OneIn(2)) {
      StoreTo(scene, random.OneIn(4) ? StepDown(scene, vector)
                                     : Child(scene, vector, AnyLane(random, all)));
    } else {
      StoreTo(scene, vector, random.OneIn(2) ? 1U << AnyLane(random, all) : SomeLanes(random, all));
    }
    if (count > 1 && random.Percent(35) && !Interrupt(scene, vector)) return;
  }
  if (random.OneIn(2)) LoadFrom(scene, vector);
}

void EmitRedundantPair(Scene& scene) {
  Random& random = scene.random;
  const Place leaf = DownToLeaf(scene, PickPlace(scene, Use::kWrite));
  const Root& root = scene.roots[leaf.root];
  if (root.doubtful || root.overhangs()) return;
  if (!IsDirect(leaf)) Define(scene, leaf);
  ValueId value;
  if (IsDefined(scene, leaf) && random.OneIn(3)) {
    value = LoadFrom(scene, leaf);
  } else {
    value = MakeValue(scene, leaf.type);
    StoreTo(scene, leaf, kAllLanes, value);
  }
  for (uint32_t count = random.OneOf({0, 1, 1, 1, 2, 3}); count > 0; --count) {
    if (!Interrupt(scene, leaf)) return;
  }
  const Lanes all = LanesOf(scene[leaf.type].length);
  const Lanes lanes = scene.Sometimes(Feature::kMaskedStores, 30) ? SomeLanes(random, all) : all;
  if (random.OneIn(2)) StoreTo(scene, leaf, lanes, random.OneIn(3) ? value : ValueId());
  if (random.Percent(70)) LoadFrom(scene, leaf);
}

}  // namespace passdiff::fuzz::generate
