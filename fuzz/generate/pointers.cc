#include "fuzz/generate/pointers.h"

#include <algorithm>

#include "fuzz/generate/accesses.h"
#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/observe.h"
#include "fuzz/generate/places.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz::generate {
namespace {

using ir::TypeTable;

constexpr ir::Modes kPointeeModes = ir::kGenericModes | Mode::kBuffer;
constexpr uint32_t kMaxPointeeLeaves = 6;

// A descriptor's pointers have another shape than a variable's, so the two cannot be mixed.
bool CanPointInto(Scene& scene, const Root& root) {
  return kPointeeModes.HasAll(root.modes) && !root.doubtful && !root.overhangs() &&
         (!root.pointer || scene.function()[root.pointer].shape.components == 1);
}

TypeId HolderType(const Scene& scene) {
  return TypeTable::Holding(ir::MakeShape(scene.shader->pointer_bits()));
}

ValueId Cast(Scene& scene, ValueId pointer, ir::Modes modes, TypeId type, uint32_t stride = 0) {
  if (scene.is_kernel() && scene.random.OneIn(4)) modes = ir::kGenericModes;
  const ValueId cast = scene.builder().DerefCast(pointer, modes, type, stride);
  if (scene[type].has_layout && scene.random.OneIn(8)) {
    scene.function()[cast].align_mul = scene.random.OneOf({1U, scene[type].alignment});
  }
  if (modes.size() > 1 && scene.random.OneIn(2)) {
    const Mode asked =
        scene.random.OneOf({Mode::kFunction, Mode::kPrivate, Mode::kShared, Mode::kGlobal});
    Observe(scene, scene.builder().Add(
                       {.op = Op::kModeIs, .shape = ir::MakeShape(1), .modes = asked}, {cast}));
  }
  return cast;
}

// The largest alignment that the place's offset is sure to have is that of its own type.
ir::Scalar ScalarWithin(Scene& scene, uint32_t alignment) {
  for (unsigned tries = 0; tries < 4; ++tries) {
    const ir::Scalar scalar = RandomScalar(scene);
    if (scalar != ir::Scalar::kBool && BytesOf(scalar) <= alignment) return scalar;
  }
  return ir::UnsignedScalar(8 * alignment);
}

// Another type for the bytes of a dense one. A vector may be longer than they are, as where a
// vec3 is accessed as a vec4; `lanes` are those that exist.
TypeId Reinterpret(Scene& scene, const Place& place, Lanes& lanes) {
  Random& random = scene.random;
  const ir::Type type = scene[place.type];
  const bool is_whole = place.depth == 0 && scene.roots[place.root].variable;
  const ir::Scalar scalar =
      ScalarWithin(scene, is_whole && type.size % 8 == 0 ? 8 : type.alignment);
  const uint32_t count = type.size / BytesOf(scalar);
  if (!type.is_leaf() && count > 1 && random.OneIn(2)) {
    return scene.types().Array(TypeTable::Vector(scalar), std::min(count, 8U), BytesOf(scalar));
  }
  const uint32_t widest = scene.Has(Feature::kWideVectors) ? 16 : 4;
  uint32_t components = std::min(random.OneIn(3) ? random.Between(1, count) : count, widest);
  while (!ir::IsValidWidth(components)) --components;
  if (is_whole && components == count && count < 4 && random.OneIn(3)) {
    lanes = LanesOf(components++);
  }
  return TypeTable::Vector(scalar, components);
}

Place FirstLeaf(const Scene& scene, const Place& place) {
  if (scene[place.type].is_leaf() || scene[place.type].length == 0) return place;
  return FirstLeaf(scene, Child(scene, place, 0));
}

// From -below to `above`, both included.
ValueId RandomOffset(Scene& scene, uint32_t below, uint32_t above) {
  if (above > 0 && scene.Sometimes(Feature::kDynamicIndices, 40)) {
    return DynamicIndex(scene, 0, above).value;
  }
  return ConstantIndex(scene, uint64_t{scene.random.Between(0, below + above)} - below);
}

// A struct whose members all have one type and lie evenly is an array to pointer arithmetic.
bool IsLikeArray(const Scene& scene, TypeId type) {
  if (!scene[type].is_struct() || !IsDense(scene.types(), type)) return false;
  const std::span<const ir::Member> members = scene.types().Members(type);
  return std::ranges::all_of(members,
                             [&](const ir::Member& m) { return m.type == members[0].type; });
}

ValueId MergeByPhi(Scene& scene, ValueId first, ValueId second) {
  ir::Builder builder = scene.builder();
  builder.If(Condition(scene));
  const ValueId then_edge = builder.Else();
  const ValueId else_edge = builder.EndIf();
  const std::array<ir::PhiSource, 2> sources = {{{then_edge, first}, {else_edge, second}}};
  return builder.Phi(builder[first].shape, sources);
}

ValueId PassThroughMemory(Scene& scene, ValueId pointer) {
  const Mode mode = scene.Sometimes(Feature::kPrivates, 40) ? Mode::kPrivate : Mode::kFunction;
  const ir::VariableId holder = Declare(scene, mode, HolderType(scene));
  scene.builder().Store(DerefVariable(scene, holder, /*reuse=*/true), pointer);
  if (scene.random.OneIn(2)) EmitStore(scene);
  return scene.builder().Load(DerefVariable(scene, holder, scene.random.OneIn(2)));
}

}  // namespace

void AddView(Scene& scene, ValueId pointer, Lanes lanes, bool is_defined) {
  const ir::Instruction& deref = scene.function()[pointer];
  const unsigned root = AddRoot(scene, {.pointer = pointer,
                                        .function = scene.frame().id,
                                        .type = deref.type,
                                        .modes = deref.modes,
                                        .given = is_defined,
                                        .read_lanes = lanes,
                                        .write_lanes = lanes});
  const Place leaf = DownToLeaf(scene, WholeOf(scene, root));
  if (!is_defined) Define(scene, leaf);
  if (scene.random.Percent(45)) {
    LoadFrom(scene, leaf);
  } else {
    const Lanes all = lanes & LanesOf(scene[leaf.type].length);
    StoreTo(scene, leaf,
            scene.Sometimes(Feature::kMaskedStores, 40) ? SomeLanes(scene.random, all) : all);
  }
}

Place PickPointee(Scene& scene) {
  Place place = PickPlace(scene, Use::kWrite);
  if (!CanPointInto(scene, scene.roots[place.root])) {
    place = WholeOf(scene, AddVariable(scene, Mode::kFunction, scene.random.Pick(scene.palette)));
  }
  if (place.depth > 0 && scene.random.OneIn(3)) place = Above(scene, place, place.depth - 1);
  while (!scene[place.type].is_leaf() &&
         (scene[place.type].is_block ||
          CountLeaves(scene.types(), place.type) > kMaxPointeeLeaves || scene.random.OneIn(3))) {
    place = StepDown(scene, place);
  }
  Define(scene, place);
  NoteWrite(scene, place);
  Remember(scene, place);
  return place;
}

std::optional<Place> PickPointeeLike(Scene& scene, TypeId type, ir::Modes modes) {
  const Place place = PickPlaceOfType(scene, Use::kWrite, type, modes);
  const Root& root = scene.roots[place.root];
  if (place.type != type || root.modes != modes || !CanPointInto(scene, root)) return std::nullopt;
  Define(scene, place);
  NoteWrite(scene, place);
  Remember(scene, place);
  return place;
}

void EmitCast(Scene& scene) {
  Random& random = scene.random;
  const Place place = PickPointee(scene);
  const ir::Modes modes = scene.roots[place.root].modes;
  const ValueId whole = Deref(scene, place);
  for (unsigned views = random.OneIn(4) ? 2 : 1; views > 0; --views) {
    ValueId pointer = whole;
    TypeId type = place.type;
    Lanes lanes = kAllLanes;
    if (scene[type].is_struct() && scene[type].has_layout && random.OneIn(2) &&
        scene[scene.types().Child(type, 0)].scalar_count != 0) {
      type = scene.types().Child(type, 0);
    } else if (IsDense(scene.types(), type) && random.Percent(65)) {
      type = Reinterpret(scene, place, lanes);
      // A cast is bounded by the variable, so one of the first element reaches the others too.
      if (random.OneIn(3)) pointer = Deref(scene, FirstLeaf(scene, place));
    }
    if (random.OneIn(5)) pointer = Cast(scene, pointer, modes, random.OneOf({type, place.type}));
    const uint32_t stride = scene[type].has_layout && random.OneIn(4) ? scene[type].size : 0;
    AddView(scene, Cast(scene, pointer, modes, type, stride), lanes);
  }
}

void EmitPointerArithmetic(Scene& scene) {
  Random& random = scene.random;
  Place whole = PickPointee(scene);
  if (!scene[whole.type].is_array() && !IsLikeArray(scene, whole.type)) {
    const TypeId element = scene.palette.front();
    const std::array<TypeId, 2> members = {element, element};
    TypeId type = scene.Sometimes(Feature::kStructs, 40) && !HasBools(scene.types(), element)
                      ? Struct(scene, members)
                      : scene.types().Array(element, random.Between(2, 4));
    if (!HasBools(scene.types(), type)) type = WithLayout(scene, type, /*padded=*/false);
    whole = WholeOf(scene, AddVariable(scene, Mode::kFunction, type));
    Define(scene, whole);
  }
  const ir::Type type = scene[whole.type];
  const ir::Modes modes = scene.roots[whole.root].modes;
  const TypeId element = scene.types().Child(whole.type, 0);
  const uint32_t step = type.length > 1 ? scene.types().ChildOffset(whole.type, 1) : type.size;
  uint32_t position = 0;
  uint32_t length = type.length;
  ValueId pointer;
  if (type.is_struct() || (type.has_layout && scene.Sometimes(Feature::kCasts, 30))) {
    // A cast that keeps the type still matters if it steps otherwise than its parent does.
    const uint32_t skip = length > 2 && random.OneIn(2) ? 2 : 1;
    length = (length + skip - 1) / skip;
    const Place start = random.OneIn(2) ? whole : Child(scene, whole, 0);
    pointer = Cast(scene, Deref(scene, start), modes, element, skip * step);
  } else {
    position = random.Below(type.length);
    pointer = Deref(scene, Child(scene, whole, position));
    if (type.has_layout && scene.Sometimes(Feature::kCasts, 40)) {
      pointer = Cast(scene, pointer, modes, element, step);
    }
  }
  if (random.OneIn(4)) {
    const uint32_t next = random.Below(length);
    pointer =
        scene.builder().DerefPtrAsArray(pointer, ConstantIndex(scene, uint64_t{next} - position));
    position = next;
  }
  const ValueId offset = RandomOffset(scene, position, length - 1 - position);
  Remember(scene, whole);
  AddView(scene, scene.builder().DerefPtrAsArray(pointer, offset));
}

void EmitEscape(Scene& scene) {
  const Place place = PickPointee(scene);
  const ir::Modes modes = scene.roots[place.root].modes;
  const std::optional<Place> other =
      scene.random.OneIn(2) ? PickPointeeLike(scene, place.type, modes) : std::nullopt;
  ValueId pointer = Deref(scene, place);
  if (!other) {
    pointer = PassThroughMemory(scene, pointer);
  } else if (const ValueId second = Deref(scene, *other); scene.random.OneIn(2)) {
    pointer = MergeByPhi(scene, pointer, second);
  } else {
    pointer = scene.builder().Alu(Op::kBcsel, {Condition(scene), pointer, second});
  }
  AddView(scene, Cast(scene, pointer, modes, place.type));
}

void EmitPointerInitializer(Scene& scene) {
  Random& random = scene.random;
  // The pointee is a variable that is also accessed directly, or one that nothing else names.
  const Root& root = scene.roots[PickPointee(scene).root];
  const bool is_shared = root.variable && !root.function && random.OneIn(2);
  const ir::VariableId pointee =
      is_shared ? root.variable : Declare(scene, Mode::kPrivate, random.Pick(scene.palette));
  const Mode mode = random.OneIn(2) ? Mode::kPrivate : Mode::kFunction;
  const ir::VariableId holder = Declare(scene, mode, HolderType(scene));
  scene.shader->variables[holder].initializer = {.kind = ir::Initializer::Kind::kPointer,
                                                 .pointee = pointee};
  const ValueId pointer = scene.builder().Load(DerefVariable(scene, holder, /*reuse=*/true));
  const ir::Variable& variable = scene.shader->variables[pointee];
  if (scene[variable.type].scalar_count > kMaxTrackedScalars) return;
  AddView(scene, Cast(scene, pointer, variable.mode(), variable.type), kAllLanes,
          /*is_defined=*/false);
}

}  // namespace passdiff::fuzz::generate
