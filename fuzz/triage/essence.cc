#include "fuzz/triage/essence.h"

#include <algorithm>
#include <vector>

namespace passdiff::fuzz {
namespace {

using ir::Op;
using enum Trait;

template <typename... Members>
std::vector<size_t> Group(Members... members) {
  return {TraitOf(members)...};
}

const std::vector<std::vector<size_t>>& Alternatives() {
  static const std::vector<std::vector<size_t>> kAlternatives = {
      Group(kDynamicIndex, kEscapingPointer, kAlignedCast, kChainedStep, kStridelessStep,
            kPointerInitializer, kAliased, Op::kDerefCast, Op::kDerefPtrAsArray),
      Group(kMaskedStore, kComponentDeref),
      Group(Op::kCopy, kAggregateCopy, kCopyWithinVariable, Op::kDerefWildcard),
      Group(kPrivate, kInput, kOutput, kConstantMemory),
      Group(kShared, kBufferRead),
      Group(kVolatile, kAccessQualifier),
      Group(kSmallBits, kWideBits),
      Group(Op::kIf, Op::kLoop, Op::kPhi),
      Group(Op::kContinue, Op::kContinuing),
      Group(Op::kAtomic, Op::kAtomicSwap),
      Group(Op::kTerminate, Op::kTerminateIf, Op::kDemote, Op::kDemoteIf),
      Group(Op::kInterpAtCentroid, Op::kInterpAtSample, Op::kInterpAtOffset, Op::kInterpAtVertex),
  };
  return kAlternatives;
}

Traits Carriers() {
  Traits carriers;
  for (const size_t trait : Group(kVector, kArray, kRuntimeArray, kFloat, kExplicitLayout,
                                  Op::kLoadDescriptor, Op::kUndef)) {
    carriers.set(trait);
  }
  for (unsigned i = 0; i < ir::kOpCount; ++i) {
    if (IsAlu(static_cast<Op>(i))) carriers.set(TraitOf(static_cast<Op>(i)));
  }
  return carriers;
}

}  // namespace

Traits EssenceOf(const Traits& traits) {
  Traits essence = traits & ~Carriers();
  // Where there is nothing else, as for a wrong fold, the carrier is the point.
  if (essence.none()) return traits;
  for (const std::vector<size_t>& group : Alternatives()) {
    const bool has_any = std::ranges::any_of(group, [&](size_t trait) { return traits[trait]; });
    for (const size_t trait : group) essence.reset(trait);
    essence[group.front()] = has_any;
  }
  return essence;
}

}  // namespace passdiff::fuzz
