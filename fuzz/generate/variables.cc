#include "fuzz/generate/variables.h"

#include <algorithm>
#include <string>

#include "fuzz/generate/types.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/varyings.h"
#include "ir/limits.h"

namespace passdiff::fuzz::generate {
namespace {

using ir::Initializer;
using ir::TypeTable;

ir::Modes AvailableModes(const Scene& scene) {
  ir::Modes modes = {Mode::kFunction, Mode::kUniform, scene.buffer_mode()};
  modes |= scene.is_kernel() ? ir::Modes{Mode::kConstant}
                             : ir::Modes{Mode::kUniformBuffer, Mode::kPushConstant};
  if (scene.Has(Feature::kPrivates)) modes |= Mode::kPrivate;
  if (scene.Has(Feature::kShared)) modes |= Mode::kShared;
  if (scene.Has(Feature::kGraphics)) modes |= ir::kInterfaceModes;
  return modes;
}

uint32_t WeightOf(const Scene& scene, Mode mode) {
  const Features required = scene.plan.required;
  const Features stressed = scene.plan.stressed;
  uint32_t weight = 1;
  bool is_aimed_at = scene.plan.focus.Has(mode);
  switch (mode) {
    case Mode::kFunction:
      weight = 12;
      break;
    case Mode::kPrivate:
      weight = 8;
      is_aimed_at = is_aimed_at || required.Has(Feature::kPrivates);
      break;
    case Mode::kShared:
      weight = stressed.Has(Feature::kShared) ? 16 : 8;
      break;
    case Mode::kInput:
    case Mode::kOutput:
      weight = 4;
      is_aimed_at = is_aimed_at || required.Has(Feature::kGraphics);
      break;
    case Mode::kBuffer:
    case Mode::kGlobal:
      weight =
          scene.plan.features.HasAny({Feature::kAtomics, Feature::kBarriers, Feature::kVolatile,
                                      Feature::kAliasedBuffers, Feature::kDescriptors})
              ? 7
              : 3;
      break;
    default:
      break;
  }
  return is_aimed_at ? 8 * weight : weight;
}

Initializer RandomInitializer(Scene& scene, TypeId type) {
  if (scene.random.OneIn(6)) return {.kind = Initializer::Kind::kNull};
  Initializer initializer{.kind = Initializer::Kind::kConstant};
  initializer.scalars.reserve(scene[type].scalar_count);
  scene.types().ForEachLeaf(type, [&](TypeId leaf, uint32_t /*offset*/) {
    for (uint32_t i = 0; i < scene[leaf].length; ++i) {
      initializer.scalars.push_back(RandomBits(scene.random, scene[leaf].scalar));
    }
  });
  return initializer;
}

Initializer ChooseInitializer(Scene& scene, const ir::Variable& variable) {
  const uint32_t percent = scene.plan.stressed.Has(Feature::kInitializers) ? 80 : 50;
  switch (variable.mode()) {
    case Mode::kOutput:
      if (!variable.members.empty()) break;
      if (variable.decorations.qualifiers.Has(ir::Qualifier::kFramebufferFetch)) break;
      [[fallthrough]];
    case Mode::kFunction:
    case Mode::kPrivate:
      if (!scene.Sometimes(Feature::kInitializers, percent)) break;
      [[fallthrough]];
    case Mode::kConstant:
      return RandomInitializer(scene, variable.type);
    case Mode::kShared:
      if (!scene[variable.type].is_block && scene.random.OneIn(3))
        return {.kind = Initializer::Kind::kNull};
      break;
    default:
      break;
  }
  return {};
}

bool NeedsBlock(const Scene& scene, Mode mode) {
  return mode == Mode::kBuffer || mode == Mode::kUniformBuffer || mode == Mode::kPushConstant ||
         (mode == Mode::kShared && scene.Has(Feature::kAliasedBuffers));
}

// Memory that the outside sees has no bools.
Mode ModeThatHolds(Scene& scene, Mode mode, TypeId type) {
  const bool is_read_only = ir::kReadOnlyModes.Has(mode);
  const bool has_bytes =
      NeedsBlock(scene, mode) || mode == Mode::kGlobal || mode == Mode::kConstant;
  const bool fits = has_bytes ? !HasBools(scene.types(), type)
                              : !ir::kInterfaceModes.Has(mode) || CanBeVarying(scene, mode, type);
  const bool is_taken = mode == Mode::kPushConstant && scene.interface.has_push_constants;
  if (fits && !is_taken) return mode;
  return is_read_only ? Mode::kUniform : Mode::kFunction;
}

TypeId StorageType(Scene& scene, Mode mode, TypeId type) {
  if (NeedsBlock(scene, mode)) {
    const TypeId other = scene.palette.front();
    const bool fits = !HasBools(scene.types(), other) &&
                      scene[type].scalar_count + scene[other].scalar_count <= kMaxTrackedScalars;
    if (!fits || scene.random.OneIn(2)) return Block(scene, {type});
    return scene.random.OneIn(2) ? Block(scene, {type, other}) : Block(scene, {other, type});
  }
  const bool may_have_layout = ir::kGenericModes.Has(mode) && !HasBools(scene.types(), type);
  if (mode == Mode::kGlobal || mode == Mode::kConstant ||
      (may_have_layout && scene.Sometimes(Feature::kExplicitLayout, 65))) {
    return WithLayout(scene, type, scene.random.OneIn(4));
  }
  return type;
}

// Only some lanes are used, and not the same ones by loads as by stores.
void RestrictLanes(Scene& scene, Root& root) {
  const auto live =
      static_cast<Lanes>(scene.random.Bits() & kAllLanes) | 1U << scene.random.Below(3);
  root.read_lanes = live;
  root.write_lanes = scene.random.OneIn(2) ? kAllLanes : live | (1U << scene.random.Below(4));
}

unsigned AddRootFor(Scene& scene, ir::VariableId id) {
  const ir::Variable& variable = scene.shader->variables[id];
  const Mode mode = variable.mode();
  const bool starts_undefined = ir::kTemporaryModes.Has(mode) || mode == Mode::kShared ||
                                (mode == Mode::kOutput && !variable.decorations.qualifiers.Has(
                                                              ir::Qualifier::kFramebufferFetch));
  Root root{.variable = id,
            .function = variable.function,
            .type = variable.type,
            .modes = mode,
            .writable = !ir::kReadOnlyModes.Has(mode),
            .given = !starts_undefined || static_cast<bool>(variable.initializer)};
  if (scene.Sometimes(Feature::kVectorArrays, 70)) RestrictLanes(scene, root);
  return AddRoot(scene, root);
}

// A second binding of the same memory.
void AddAlias(Scene& scene, ir::VariableId original) {
  const ir::VariableId id = Declare(scene, Mode::kBuffer, scene.shader->variables[original].type);
  const auto slot_of = [&](ir::VariableId variable) {
    return ir::Slot{.index = scene.shader->variables[variable].decorations.binding};
  };
  scene.inputs->aliases.push_back({slot_of(id), slot_of(original)});
  AddRootFor(scene, id);
}

// Reaches the buffer as Vulkan does, in the current scope only.
unsigned AddDescriptor(Scene& scene, ir::VariableId id) {
  const ir::Variable& variable = scene.shader->variables[id];
  const ir::Modes modes = variable.mode();
  const ir::Shape shape = ir::MakeShape(32, 2);
  ir::Builder builder = scene.builder();
  const ValueId resource = builder.Add({.op = Op::kResourceIndex,
                                        .shape = shape,
                                        .modes = modes,
                                        .index = variable.decorations.binding},
                                       {ConstantIndex(scene, 0)});
  const ValueId descriptor =
      builder.Add({.op = Op::kLoadDescriptor, .shape = shape, .modes = modes}, {resource});
  return AddRoot(scene, {.pointer = builder.DerefCast(descriptor, modes, variable.type),
                         .function = scene.frame().id,
                         .type = variable.type,
                         .modes = modes,
                         .writable = modes == Mode::kBuffer,
                         .given = true});
}

}  // namespace

void DeclareInterface(Scene& scene) {
  const TypeId words = TypeTable::Vector(ir::Scalar::kU32, 4);
  Interface& interface = scene.interface;
  interface = {.result_count = scene.plan.size / 24 + 2};
  interface.seed = Declare(scene, Mode::kUniform, words);
  const TypeId array = scene.types().Array(words, interface.result_count, 16);
  const TypeId block =
      scene.types().Struct("Results", {{"words", array, true, 0}}, !scene.is_kernel());
  interface.results = Declare(scene, scene.buffer_mode(), block);
  scene.shader->variables[interface.seed].name = "seed";
  scene.shader->variables[interface.results].name = "results";
  scene.shader->variables[interface.results].decorations.access = ir::Access::kRestrict;
}

Mode RandomMode(Scene& scene, bool writable) {
  if (scene.plan.dense_control && scene.plan.focus.empty()) return Mode::kFunction;
  const ir::Modes modes = AvailableModes(scene) - (writable ? ir::kReadOnlyModes : ir::Modes());
  Mode chosen = Mode::kFunction;
  uint32_t total = 0;
  for (const Mode mode : modes) {
    const uint32_t weight = WeightOf(scene, mode);
    total += weight;
    if (scene.random.Below(total) < weight) chosen = mode;
  }
  return chosen;
}

ir::VariableId Declare(Scene& scene, Mode mode, TypeId type) {
  Interface& interface = scene.interface;
  ir::Variable variable{.type = type, .decorations = {.mode = mode}};
  if (!scene.random.OneIn(16)) variable.name = "v" + std::to_string(scene.shader->variables.size());
  ir::Decorations& decorations = variable.decorations;
  if (mode == Mode::kFunction) variable.function = scene.frame().id;
  if (mode == Mode::kUniform) decorations.location = interface.next_uniform++;
  if (mode == Mode::kPushConstant) interface.has_push_constants = true;
  if (mode == Mode::kShared && scene[type].is_block)
    decorations.qualifiers = ir::Qualifier::kAliased;
  if (mode == Mode::kBuffer || mode == Mode::kUniformBuffer || mode == Mode::kGlobal) {
    decorations.binding = interface.next_binding++;
  }
  if (ir::kInterfaceModes.Has(mode)) DecorateVarying(scene, variable);
  return scene.shader->variables.Add(std::move(variable));
}

unsigned AddVariable(Scene& scene, Mode mode, TypeId type) {
  mode = ModeThatHolds(scene, mode, type);
  const ir::VariableId id = Declare(scene, mode, StorageType(scene, mode, type));
  ir::Variable& variable = scene.shader->variables[id];
  variable.initializer = ChooseInitializer(scene, variable);
  if (mode != Mode::kBuffer && mode != Mode::kUniformBuffer) return AddRootFor(scene, id);
  if (scene.Sometimes(Feature::kDescriptors, 70)) {
    if (scene.random.OneIn(3)) AddDescriptor(scene, id);
    return AddDescriptor(scene, id);
  }
  const bool may_alias = mode == Mode::kBuffer && scene.inputs->aliases.size() < ir::kMaxInputs;
  if (may_alias && scene.Sometimes(Feature::kAliasedBuffers, 70)) {
    AddAlias(scene, id);
  } else if (mode == Mode::kBuffer) {
    variable.decorations.access =
        scene.random.OneOf<ir::AccessFlags>({{}, {}, ir::Access::kRestrict, ir::Access::kCoherent});
  }
  return AddRootFor(scene, id);
}

unsigned AddStaticLocal(Scene& scene) {
  const ir::VariableId id = Declare(scene, Mode::kPrivate, scene.random.Pick(scene.palette));
  ir::Variable& variable = scene.shader->variables[id];
  variable.initializer = RandomInitializer(scene, variable.type);
  const unsigned root = AddRootFor(scene, id);
  scene.roots[root].function = scene.frame().id;
  return root;
}

void MakeRoomForRoots(Scene& scene) {
  constexpr int kRoom = 8;
  if (scene.serials + kRoom <= kMaxRoots) return;
  for (auto free = std::ranges::count(scene.roots, 0U, &Root::serial); free < kRoom; ++free) {
    // A free slot's serial wraps around, and comes last.
    *std::ranges::min_element(scene.roots, {},
                              [](const Root& root) { return root.serial - 1; }) = {};
  }
}

unsigned AddRoot(Scene& scene, Root root) {
  const auto slot = static_cast<unsigned>(std::ranges::min_element(scene.roots, {}, &Root::serial) -
                                          scene.roots.begin());
  root.serial = ++scene.serials;
  scene.roots[slot] = root;
  scene.defined[slot] = 0;
  return slot;
}

}  // namespace passdiff::fuzz::generate
