// SSA values: constants, arithmetic, conditions and indices.
#pragma once

#include "fuzz/generate/scene.h"

namespace passdiff::fuzz::generate {

constexpr Lanes LanesOf(unsigned components) { return static_cast<Lanes>(ir::LowBits(components)); }
// A random subset of `lanes` that is not empty, unless they are.
Lanes SomeLanes(Random& random, Lanes lanes);
unsigned AnyLane(Random& random, Lanes lanes);

// Mostly random bits, so that no two stores look alike, and now and then an edge value.
uint64_t RandomBits(Random& random, ir::Scalar scalar);
uint64_t FloatBits(double value, unsigned bits);

// Lets later instructions use those lanes of a defined value.
void Offer(Scene& scene, ValueId id, Lanes lanes = kAllLanes);
// A defined operand of any width.
ir::Operand PickOperand(Scene& scene, unsigned bits);
// A value for a leaf of that type, defined in `lanes` at least.
ValueId MakeValue(Scene& scene, TypeId leaf, Lanes lanes = kAllLanes);

// Conditions that hold for about half of the inputs, for a few, and for none.
ValueId Condition(Scene& scene);
ValueId RareCondition(Scene& scene);
ValueId FalseCondition(Scene& scene);

// As wide as a pointer.
ValueId ConstantIndex(Scene& scene, uint64_t index);
// A dynamic index within the range, both ends included. It may cover only a part of it.
Index DynamicIndex(Scene& scene, uint32_t low, uint32_t high);

// A statement: one arithmetic instruction, or a repeat of a recent one.
void EmitArithmetic(Scene& scene);

}  // namespace passdiff::fuzz::generate
