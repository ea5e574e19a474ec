// What a shader has in it. A reduced case has nothing that its failure does not need, so its traits
// are what sets off the bug, and a case that lacks one of them fails for another reason.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ir/case.h"

namespace passdiff::fuzz {

struct Place;

// Each opcode is a trait too, numbered after these.
enum class Trait : uint8_t {
  // Of instructions.
  kDynamicIndex,
  kOutOfBoundsIndex,
  kComponentDeref,
  kMaskedStore,
  kEmptyMask,
  kVolatile,
  kAccessQualifier,
  kAggregateCopy,
  kCopyWithinVariable,
  kEscapingPointer,
  kAlignedCast,
  kChainedStep,  // Pointer-as-array on pointer-as-array.
  kStridelessStep,
  kBufferRead,
  // Of variables.
  kPrivate,
  kInput,
  kOutput,
  kShared,
  kConstantMemory,
  kInitializer,
  kPointerInitializer,
  kPerMember,
  kQualifier,
  kAliased,
  kTemporaryBlock,
  kSeveralLocalArrays,
  // Of types.
  kVector,
  kWideVector,
  kMatrix,
  kArray,
  kRuntimeArray,
  kStruct,
  kEmptyStruct,
  kExplicitLayout,
  kBool,
  kSmallBits,
  kWideBits,
  kFloat,
  kCount,
};

inline constexpr size_t kTraitCount = static_cast<size_t>(Trait::kCount) + ir::kOpCount;
using Traits = std::bitset<kTraitCount>;

constexpr size_t TraitOf(Trait trait) { return static_cast<size_t>(trait); }
constexpr size_t TraitOf(ir::Op op) { return TraitOf(Trait::kCount) + static_cast<size_t>(op); }

// Those that any failure may need as scaffolding, such as constants and loads, are left out.
Traits TraitsOf(const ir::Case& test_case);
// What one variable or one instruction adds to that.
Traits TraitsOf(const ir::Shader& shader, const ir::Variable& variable);
Traits TraitsOf(const ir::TypeTable& types, const Place& place);

// Joined by `+`.
std::string Describe(const Traits& traits);
std::optional<Traits> ParseTraits(std::string_view text);

}  // namespace passdiff::fuzz
