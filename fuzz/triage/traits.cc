#include "fuzz/triage/traits.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "fuzz/reduce/draft.h"
#include "fuzz/reduce/strides.h"
#include "ir/bits.h"
#include "ir/deref.h"

namespace passdiff::fuzz {
namespace {

using ir::Mode;
using ir::Op;
using enum Trait;

constexpr auto kNames = std::to_array<std::string_view>({
    "dynamic_index",
    "out_of_bounds_index",
    "component_deref",
    "masked_store",
    "empty_mask",
    "volatile",
    "access_qualifier",
    "aggregate_copy",
    "copy_within_variable",
    "escaping_pointer",
    "aligned_cast",
    "chained_step",
    "strideless_step",
    "buffer_read",
    "private",
    "input",
    "output",
    "shared",
    "constant_memory",
    "initializer",
    "pointer_initializer",
    "per_member",
    "qualifier",
    "aliased",
    "temporary_block",
    "several_local_arrays",
    "vector",
    "wide_vector",
    "matrix",
    "array",
    "runtime_array",
    "struct",
    "empty_struct",
    "explicit_layout",
    "bool",
    "small_bits",
    "wide_bits",
    "float",
});
static_assert(kNames.size() == TraitOf(kCount));

std::string_view NameOfTrait(size_t trait) {
  return trait < kNames.size() ? kNames[trait] : Info(static_cast<Op>(trait - kNames.size())).name;
}

void Add(Traits& traits, Trait trait, bool holds = true) {
  if (holds) traits.set(TraitOf(trait));
}

void AddAccess(Traits& traits, ir::AccessFlags access) {
  Add(traits, kVolatile, access.Has(ir::Access::kVolatile));
  Add(traits, kAccessQualifier, !(access - ir::Access::kVolatile).empty());
}

void AddType(Traits& traits, const ir::TypeTable& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  Add(traits, kExplicitLayout, type.stride != 0);
  if (type.is_leaf()) {
    Add(traits, kVector, type.length > 1);
    Add(traits, kWideVector, type.length > 4);
    Add(traits, kBool, type.scalar == ir::Scalar::kBool);
    Add(traits, kSmallBits, BytesOf(type.scalar) < 4);
    Add(traits, kWideBits, BytesOf(type.scalar) > 4);
    Add(traits, kFloat, IsFloat(type.scalar));
  } else if (type.is_struct()) {
    Add(traits, kStruct, !type.is_block || type.length > 1);
    Add(traits, kEmptyStruct, type.length == 0);
    for (const ir::Member& member : types.Members(id)) AddType(traits, types, member.type);
  } else {
    Add(traits, type.is_array() ? kArray : kMatrix);
    Add(traits, kRuntimeArray, type.length == 0);
    AddType(traits, types, type.element);
  }
}

bool IsScaffolding(Op op) {
  switch (op) {
    case Op::kConst:
    case Op::kElse:
    case Op::kEndIf:
    case Op::kEndLoop:
    case Op::kBreak:
    case Op::kParam:
    case Op::kDerefVar:
    case Op::kDerefArray:
    case Op::kDerefStruct:
    case Op::kResourceIndex:
    case Op::kLoad:
    case Op::kStore:
    case Op::kMov:
    case Op::kB2I:
      return true;
    default:
      return false;
  }
}

void AddOwnTraits(Traits& traits, const ir::TypeTable& types, const Place& place) {
  const ir::Function& function = place.function;
  switch (place.in.op) {
    case Op::kDerefArray: {
      const ir::Type& parent = types[function[place.operand(0)].type];
      const std::optional<uint64_t> index = function.AsConstant(place.operand(1));
      Add(traits, kDynamicIndex, !index);
      Add(traits, kEscapingPointer, IsDeref(function[place.operand(1)].op));
      Add(traits, kOutOfBoundsIndex, index && parent.length != 0 && *index >= parent.length);
      return Add(traits, kComponentDeref, parent.is_leaf());
    }
    case Op::kDerefPtrAsArray:
      Add(traits, kStridelessStep, IsStridelessStep(function, place.id));
      return Add(traits, kChainedStep, function[place.operand(0)].op == Op::kDerefPtrAsArray);
    case Op::kDerefCast:
      Add(traits, kAlignedCast, place.in.align_mul != 0);
      return AddType(traits, types, place.in.type);
    case Op::kStore:
      Add(traits, kEmptyMask, place.in.write_mask == 0);
      return Add(traits, kMaskedStore,
                 place.in.write_mask != ir::LowBits(function[place.operand(1)].shape.components));
    case Op::kCopy:
      Add(traits, kAggregateCopy, !types[function[place.operand(0)].type].is_leaf());
      return Add(traits, kCopyWithinVariable,
                 VariableOf(function, place.operand(0)) == VariableOf(function, place.operand(1)));
    default:
      return;
  }
}

}  // namespace

Traits TraitsOf(const ir::Shader& shader, const ir::Variable& variable) {
  Traits traits;
  const ir::Decorations& decorations = variable.decorations;
  const bool is_pointer = variable.initializer.kind == ir::Initializer::Kind::kPointer;
  Add(traits, kPrivate, variable.mode() == Mode::kPrivate);
  Add(traits, kInput, variable.mode() == Mode::kInput || variable.mode() == Mode::kSystemValue);
  Add(traits, kOutput, variable.mode() == Mode::kOutput);
  Add(traits, kShared, variable.mode() == Mode::kShared);
  Add(traits, kConstantMemory, variable.mode() == Mode::kConstant);
  Add(traits, is_pointer ? kPointerInitializer : kInitializer, bool{variable.initializer});
  Add(traits, kPerMember, !variable.members.empty());
  Add(traits, kAliased, decorations.qualifiers.Has(ir::Qualifier::kAliased));
  Add(traits, kAliased, variable.mode() == Mode::kShared && shader.types[variable.type].is_block);
  Add(traits, kTemporaryBlock,
      ir::kTemporaryModes.Has(variable.mode()) &&
          shader.types[shader.types.WithoutArrays(variable.type)].is_block);
  Add(traits, kQualifier, !(decorations.qualifiers - ir::Qualifier::kAliased).empty());
  AddAccess(traits, decorations.access);
  AddType(traits, shader.types, variable.type);
  return traits;
}

Traits TraitsOf(const ir::TypeTable& types, const Place& place) {
  Traits traits;
  const Op op = place.in.op;
  traits[TraitOf(op)] = !IsScaffolding(op);
  AddAccess(traits, place.in.access | place.in.source_access);
  AddOwnTraits(traits, types, place);
  if (op == Op::kLoad || op == Op::kCopy || op == Op::kMemcpy) {
    const ir::Modes source = place.function[place.operand(op == Op::kLoad ? 0 : 1)].modes;
    Add(traits, kBufferRead, source == Mode::kBuffer || source == Mode::kGlobal);
  }
  if (IsDeref(op) || op == Op::kMemcpy) return traits;
  for (unsigned i = 0; i < place.in.operand_count; ++i) {
    Add(traits, kEscapingPointer,
        IsDeref(place.function[place.operand(i)].op) && !IsPlainDerefUse(op, i));
  }
  return traits;
}

Traits TraitsOf(const ir::Case& test_case) {
  const ir::Shader& shader = test_case.shader;
  Traits traits;
  Add(traits, kAliased, !test_case.inputs.aliases.empty());
  const auto is_local_array = [&](const ir::Variable& variable) {
    return variable.function && !shader.types[variable.type].is_leaf();
  };
  Add(traits, kSeveralLocalArrays, std::ranges::count_if(shader.variables, is_local_array) > 1);
  for (const ir::Variable& variable : shader.variables) traits |= TraitsOf(shader, variable);
  ForEachInstruction(shader, [&](const Place& place) { traits |= TraitsOf(shader.types, place); });
  return traits;
}

std::string Describe(const Traits& traits) {
  std::string text;
  for (size_t trait = 0; trait < kTraitCount; ++trait) {
    if (!traits[trait]) continue;
    if (!text.empty()) text += '+';
    text += NameOfTrait(trait);
  }
  return text;
}

std::optional<Traits> ParseTraits(std::string_view text) {
  Traits traits;
  for (const absl::string_view part : absl::StrSplit(std::string(text), '+')) {
    const std::string_view name(part.data(), part.size());
    size_t trait = 0;
    while (trait < kTraitCount && NameOfTrait(trait) != name) ++trait;
    if (trait == kTraitCount) return std::nullopt;
    traits.set(trait);
  }
  return traits;
}

}  // namespace passdiff::fuzz
