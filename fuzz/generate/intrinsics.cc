#include "fuzz/generate/intrinsics.h"

#include <array>
#include <span>
#include <vector>

#include "fuzz/generate/accesses.h"
#include "fuzz/generate/definedness.h"
#include "fuzz/generate/derefs.h"
#include "fuzz/generate/observe.h"
#include "fuzz/generate/places.h"
#include "fuzz/generate/values.h"

namespace passdiff::fuzz::generate {

using ir::TypeTable;

void EmitAtomic(Scene& scene) {
  Random& random = scene.random;
  Place place = DownToLeaf(scene, PickPlace(scene, Use::kWrite));
  if (CanIndexComponents(scene, place)) place = StepDown(scene, place);
  // Only kernels have atomics on memory that no other invocation sees.
  const ir::Modes modes =
      scene.is_kernel() ? ir::kGenericModes : ir::Modes{Mode::kBuffer, Mode::kShared};
  if (scene[place.type].length != 1 || BitsOf(scene[place.type].scalar) < 32 ||
      !modes.HasAll(scene.roots[place.root].modes)) {
    place = PickPlaceOfType(
        scene, Use::kWrite, TypeTable::Vector(ir::Scalar::kU32),
        scene.Sometimes(Feature::kShared, 60) ? Mode::kShared : scene.buffer_mode());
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
  ir::Modes modes = scene.buffer_mode();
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

}  // namespace passdiff::fuzz::generate
