#include "ir/attribute.h"

#include <type_traits>

namespace passdiff::ir {
namespace {

// Calls `visit` with the field that stores the attribute.
template <typename InstructionType, typename Visit>
auto WithField(InstructionType& instruction, Attribute attribute, const Visit& visit) {
  switch (attribute) {
    case Attribute::kType:
      return visit(instruction.type);
    case Attribute::kModes:
      return visit(instruction.modes);
    case Attribute::kSet:
    case Attribute::kBase:
      return visit(instruction.base);
    case Attribute::kRange:
      return visit(instruction.range);
    case Attribute::kStride:
      return visit(instruction.stride);
    case Attribute::kAlignMul:
      return visit(instruction.align_mul);
    case Attribute::kAlignOffset:
      return visit(instruction.align_offset);
    case Attribute::kWriteMask:
      return visit(instruction.write_mask);
    case Attribute::kAccess:
      return visit(instruction.access);
    case Attribute::kSourceAccess:
      return visit(instruction.source_access);
    case Attribute::kExact:
      return visit(instruction.exact);
    default:
      return visit(instruction.index);
  }
}

}  // namespace

uint32_t GetAttribute(const Instruction& instruction, Attribute attribute) {
  return WithField(instruction, attribute, []<typename Field>(const Field& field) -> uint32_t {
    if constexpr (std::is_same_v<Field, TypeId>) {
      return field.index();
    } else if constexpr (std::is_integral_v<Field>) {
      return field;
    } else {
      return field.bits();
    }
  });
}

void SetAttribute(Instruction& instruction, Attribute attribute, uint32_t value) {
  WithField(instruction, attribute, [value]<typename Field>(Field& field) {
    if constexpr (std::is_same_v<Field, TypeId> || std::is_integral_v<Field>) {
      field = static_cast<Field>(value);
    } else {
      field = Field::FromBits(value);
    }
  });
}

}  // namespace passdiff::ir
