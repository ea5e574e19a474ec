#include "fuzz/generate/values.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "fuzz/generate/observe.h"

namespace passdiff::fuzz::generate {
namespace {

using ir::MakeShape;
using ir::Operand;
using ir::Shape;

constexpr Shape kBoolShape = MakeShape(1);
constexpr Shape kWordShape = MakeShape(32);

// Recent values are preferred, so that what is loaded flows on.
template <typename Test>
const Value* FindValue(Scene& scene, const Test& test) {
  const std::vector<Value>& values = scene.frame().values;
  const size_t window = std::min<size_t>(values.size(), 8);
  const size_t start = scene.random.OneIn(2) ? 0 : scene.random.Below(window);
  for (size_t age = start; age < start + window; ++age) {
    const Value& value = values[values.size() - 1 - (age < window ? age : age - window)];
    if (test(value)) return &value;
  }
  return nullptr;
}

// Runs through the usable lanes in turn, from a random one.
Operand Swizzled(Random& random, ValueId id, Lanes lanes) {
  Operand operand(id);
  unsigned lane = AnyLane(random, lanes);
  for (unsigned i = 0; i < ir::kMaxComponents; ++i) {
    operand.swizzle.Set(i, lane);
    const Lanes above = lanes & ~LanesOf(lane + 1);
    lane = std::countr_zero(above != 0 ? above : lanes);
  }
  return operand;
}

Operand SeedWord(Scene& scene) { return ir::Component(scene.frame().seed, scene.random.Below(4)); }

// Most choices rest on the input itself, which is spread well. A few in each shader rest on what
// was loaded, which may turn out to be undefined.
bool SteersByLoadedValue(Scene& scene) { return scene.random.OneIn(4 + scene.plan.size / 60); }

Operand SteeringWord(Scene& scene) {
  return SteersByLoadedValue(scene) ? PickOperand(scene, 32) : SeedWord(scene);
}

ValueId RandomConstant(Scene& scene, ir::Scalar scalar, unsigned components) {
  std::array<uint64_t, ir::kMaxComponents> bits{};
  for (unsigned i = 0; i < components; ++i) bits[i] = RandomBits(scene.random, scalar);
  return scene.builder().Const(BitsOf(scalar), std::span(bits).first(components));
}

ValueId Gather(Scene& scene, Shape shape, Lanes lanes) {
  const ValueId undef =
      scene.Sometimes(Feature::kDeadCode, 50) && lanes != LanesOf(shape.components)
          ? scene.builder().Undef(MakeShape(shape.bits))
          : ValueId();
  std::array<Operand, ir::kMaxComponents> operands;
  for (unsigned i = 0; i < shape.components; ++i) {
    operands[i] =
        undef && (lanes >> i & 1) == 0 ? ir::Component(undef, 0) : PickOperand(scene, shape.bits);
  }
  return scene.builder().Vec(std::span(operands).first(shape.components));
}

unsigned RandomWidth(Scene& scene, const ir::AluType& type) {
  if (type.bits != 0) return type.bits;
  unsigned bits = 32;
  if (scene.Sometimes(Feature::kSmallBits, 40)) bits = scene.random.OneOf({8, 16});
  if (scene.Sometimes(Feature::kWideBits, 30)) bits = 64;
  if (scene.Sometimes(Feature::kBools, 20)) bits = 1;
  return type.Allows(bits) ? bits : 32;
}

bool IsWidthAllowed(const Scene& scene, unsigned bits) {
  if (bits == 8 || bits == 16) return scene.Has(Feature::kSmallBits);
  return bits != 64 || scene.Has(Feature::kWideBits);
}

bool MayBeUndefined(const Scene& scene, Op op) {
  const bool divides = op >= Op::kIDiv && op <= Op::kUMod;
  const bool shifts = op >= Op::kIShl && op <= Op::kUShr;
  return scene.plan.loose_arithmetic &&
         (divides || shifts || Info(op).attributes.Has(ir::Attribute::kExact));
}

// An operation that any compiler has, on widths that the plan allows.
Op RandomOp(Scene& scene) {
  while (true) {
    const auto op = static_cast<Op>(scene.random.Between(static_cast<uint32_t>(Op::kBcsel),
                                                         static_cast<uint32_t>(Op::kUnpack64High)));
    const ir::OpInfo& info = Info(op);
    if (op != Op::kB2B && IsWidthAllowed(scene, info.result.bits) &&
        IsWidthAllowed(scene, info.operands[0].bits)) {
      return op;
    }
  }
}

// Emits a recent pure instruction again, as it is or with its first operands exchanged.
bool RepeatRecent(Scene& scene) {
  const Value* found = FindValue(scene, [&](const Value& value) {
    return IsAlu(scene.function()[value.id].op) && scene.function()[value.id].op != Op::kVec;
  });
  if (found == nullptr) return false;
  const Value original = *found;
  const ir::Instruction instruction = scene.function()[original.id];
  std::array<Operand, ir::kMaxAluOperands> operands;
  std::ranges::copy(scene.function().Operands(original.id), operands.begin());
  const auto bits_of = [&](unsigned i) { return scene.function()[operands[i].value].shape.bits; };
  if (instruction.operand_count == 2 && bits_of(0) == bits_of(1) && scene.random.OneIn(2)) {
    std::swap(operands[0], operands[1]);
  } else if (scene.random.OneIn(3)) {
    operands[0] = PickOperand(scene, bits_of(0));
  }
  Observe(scene, original.id, original.lanes);
  Observe(scene,
          scene.builder().Add(instruction, std::span(operands).first(instruction.operand_count)));
  return true;
}

}  // namespace

Lanes SomeLanes(Random& random, Lanes lanes) {
  if (lanes == 0) return 0;
  const auto some = static_cast<Lanes>(lanes & random.Bits());
  return some != 0 ? some : 1U << AnyLane(random, lanes);
}

unsigned AnyLane(Random& random, Lanes lanes) {
  for (uint32_t skip = random.Below(std::popcount(lanes)); skip > 0; --skip) lanes &= lanes - 1;
  return std::countr_zero(lanes);
}

uint64_t FloatBits(double value, unsigned bits) {
  if (bits == 64) return std::bit_cast<uint64_t>(value);
  if (bits == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
}

uint64_t RandomBits(Random& random, ir::Scalar scalar) {
  const unsigned bits = BitsOf(scalar);
  const uint64_t sign = uint64_t{1} << (bits - 1);
  if (!random.OneIn(6)) return random.Bits() & ir::LowBits(bits);
  if (!IsFloat(scalar) || random.OneIn(2)) {
    return random.OneOf<uint64_t>({0, 0, 1, 2, sign, sign - 1, UINT64_MAX}) & ir::LowBits(bits);
  }
  return FloatBits(random.OneOf({1.0, -1.0, 0.5, 3.0, std::numeric_limits<double>::infinity()}),
                   bits);
}

void Offer(Scene& scene, ValueId id, Lanes lanes) {
  const Shape shape = scene.function()[id].shape;
  scene.frame().values.push_back({id, shape, lanes & LanesOf(shape.components)});
}

Operand PickOperand(Scene& scene, unsigned bits) {
  Random& random = scene.random;
  const Value* found =
      FindValue(scene, [&](const Value& value) { return value.shape.bits == bits; });
  if (found != nullptr) return Swizzled(random, found->id, found->lanes);
  const ValueId seed = scene.frame().seed;
  if (bits == 32) return Swizzled(random, seed, LanesOf(4));
  Operand other(seed);
  for (unsigned i = 0; i < 4; ++i) other.swizzle.Set(i, (i + 1) % 4);
  const ValueId made = bits == 1 ? scene.builder().Alu(Op::kULt, MakeShape(1, 4), {seed, other})
                                 : scene.builder().Convert(Op::kI2I, bits, seed);
  Offer(scene, made);
  return Swizzled(random, made, LanesOf(4));
}

ValueId MakeValue(Scene& scene, TypeId leaf, Lanes lanes) {
  Random& random = scene.random;
  const Shape shape = scene[leaf].shape();
  lanes &= LanesOf(shape.components);
  if (random.Percent(scene.plan.constant_values)) {
    return RandomConstant(scene, scene[leaf].scalar, shape.components);
  }
  if (random.Percent(45)) {
    const Value* found = FindValue(scene, [&](const Value& value) {
      return value.shape == shape && (value.lanes & lanes) == lanes;
    });
    if (found != nullptr) return found->id;
  }
  if (shape.components > 1 && shape.components <= 4 && random.OneIn(6)) {
    const ValueId gathered = Gather(scene, shape, lanes);
    Offer(scene, gathered, lanes);
    return gathered;
  }
  const Operand first = PickOperand(scene, shape.bits);
  ValueId made;
  if (random.OneIn(5)) {
    made = scene.builder().Alu(random.OneIn(2) ? Op::kMov : Op::kINot, shape, {first});
  } else {
    const Operand second = PickOperand(scene, shape.bits);
    made = scene.builder().Alu(shape.bits == 1 ? Op::kIXor : Op::kIAdd, shape, {first, second});
  }
  Offer(scene, made);
  return made;
}

ValueId Condition(Scene& scene) {
  if (scene.Sometimes(Feature::kArithmetic, 10)) {
    return scene.builder().Const(1, scene.random.Below(2));
  }
  // What one branch stores reaches the other only if the trips of a loop take different ones.
  const LoopState* const loop = scene.frame().loop;
  if (loop != nullptr && loop->trip && scene.random.Percent(scene.plan.dense_control ? 75 : 40)) {
    return scene.builder().Alu(scene.random.OneOf({Op::kIEq, Op::kINe}),
                               {loop->trip, ConstantIndex(scene, scene.random.Below(2))});
  }
  const unsigned lane = scene.random.Below(4);
  const Operand left =
      SteersByLoadedValue(scene)
          ? PickOperand(scene, 32)
          : ir::Component(scene.frame().seed, (lane + scene.random.Between(1, 3)) % 4);
  return scene.builder().Alu(scene.random.OneOf({Op::kULt, Op::kILt}), kBoolShape,
                             {left, ir::Component(scene.frame().seed, lane)});
}

ValueId RareCondition(Scene& scene) {
  const ValueId limit = scene.builder().Const(32, 8);
  return scene.builder().Alu(Op::kULt, kBoolShape, {SeedWord(scene), limit});
}

ValueId FalseCondition(Scene& scene) {
  const Operand word = SeedWord(scene);
  return scene.builder().Alu(Op::kULt, kBoolShape, {word, word});
}

ValueId ConstantIndex(Scene& scene, uint64_t index) {
  const unsigned bits = scene.shader->pointer_bits();
  if (index >= scene.frame().small_indices.size()) return scene.builder().Const(bits, index);
  ValueId& cached = scene.frame().small_indices[index];
  if (!scene.InScope(cached) || scene.random.OneIn(12)) cached = scene.builder().Const(bits, index);
  return cached;
}

Index DynamicIndex(Scene& scene, uint32_t low, uint32_t high) {
  std::vector<Index>& indices = scene.frame().indices;
  for (unsigned tries = 0; tries < 2 && !indices.empty(); ++tries) {
    const Index& known =
        indices[indices.size() - 1 - scene.random.Below(std::min<size_t>(indices.size(), 4))];
    const bool fits = known.low >= low && known.high <= high;
    if (fits && scene.random.Percent(known.low == low && known.high == high ? 70 : 30))
      return known;
  }
  ir::Builder builder = scene.builder();
  const Operand word = SteeringWord(scene);
  const ValueId count = builder.Const(32, high - low + 1);
  ValueId value = builder.Alu(Op::kUMod, kWordShape, {word, count});
  if (low != 0) value = builder.Alu(Op::kIAdd, {value, builder.Const(32, low)});
  if (scene.shader->pointer_bits() == 64) value = builder.Convert(Op::kU2U, 64, value);
  return indices.emplace_back(Index{value, low, high});
}

void EmitArithmetic(Scene& scene) {
  Random& random = scene.random;
  if (random.OneIn(3) && RepeatRecent(scene)) return;
  const Op op = RandomOp(scene);
  const ir::OpInfo& info = Info(op);
  const ir::AluType& sized = info.operands[op == Op::kBcsel ? 1 : 0];
  const unsigned operand_bits = RandomWidth(scene, sized);
  const unsigned bits =
      info.converts || info.result.bits != 0 ? RandomWidth(scene, info.result) : operand_bits;
  const unsigned components =
      info.result.components != 0 ? info.result.components : random.Between(1, 4);
  const bool folds = random.OneIn(3);
  std::array<Operand, ir::kMaxAluOperands> operands;
  for (unsigned i = 0; i < info.operand_count; ++i) {
    const ir::AluType& type = info.operands[i];
    const unsigned width = type.bits != 0 ? type.bits : operand_bits;
    operands[i] = folds || random.OneIn(5)
                      ? Swizzled(random, RandomConstant(scene, ir::UnsignedScalar(width), 2), 3)
                      : PickOperand(scene, width);
  }
  const ValueId value = scene.builder().Alu(op, MakeShape(bits, components),
                                            std::span(operands).first(info.operand_count));
  if (MayBeUndefined(scene, op)) {
    ObserveAlone(scene, value);
    return;
  }
  Offer(scene, value);
  Observe(scene, value);
}

}  // namespace passdiff::fuzz::generate
