// What the printer and the parser agree on: spellings, and what may be left unsaid.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ir/names.h"
#include "ir/shader.h"

namespace passdiff::ir {

inline constexpr uint32_t kTextVersion = 1;

// These attributes are written without their key, before the operands.
inline constexpr Attributes kLeadingAttributes = {Attribute::kVariable, Attribute::kParameter,
                                                  Attribute::kCallee, Attribute::kName,
                                                  Attribute::kAtomicOp};
inline constexpr Attributes kKeylessAttributes =
    kLeadingAttributes | Attributes{Attribute::kLiteral, Attribute::kMember};

// The names of the flags that an attribute holds; none if it is no set of flags.
NameList FlagNamesOf(Attribute attribute);

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsNameCharacter(char c) {
  return IsDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool IsNoteKeyCharacter(char c) { return IsNameCharacter(c) || c == '-' || c == '.'; }
// Name characters, of which the first is no digit.
bool IsPlainName(std::string_view text);
std::string Quote(std::string_view text);

// Reads `u32` or `f16x4`.
std::optional<TypeId> FindLeafType(std::string_view name);
// Whether a struct with this label would be read as another type.
bool IsReservedTypeName(std::string_view name);

// The letters for the components of a vector of that width.
std::string_view ComponentLetters(unsigned width);
std::optional<unsigned> FindComponent(char letter);

// How a phi refers to the edge that this marker or jump names.
std::string_view EdgeLabel(Op op);

// Instruction `id` as it is when its text gives only the opcode, the operands and the keyless
// attributes, which `in` holds. For arithmetic and constants `in` also holds the number of
// components, and for other opcodes the shape if one is written. Safe on a shader that does not
// verify.
Instruction Infer(const Shader& shader, const Function& function, ValueId id, const Instruction& in,
                  std::span<const Operand> operands);

}  // namespace passdiff::ir
