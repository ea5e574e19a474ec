#include "ir/opcode.h"

#include <algorithm>
#include <initializer_list>

namespace passdiff::ir {
namespace {

using enum Attribute;

constexpr AluType Ints(uint8_t bits, uint8_t components = 0) {
  return {AluType::Kind::kInt, bits, components};
}
constexpr AluType Floats(uint8_t bits, uint8_t components = 0) {
  return {AluType::Kind::kFloat, bits, components};
}
constexpr AluType kAny = {AluType::Kind::kAny};
constexpr AluType kBool = {AluType::Kind::kAny, 1};
constexpr AluType kInt = {AluType::Kind::kInt};
constexpr AluType kInt32 = Ints(32);
constexpr AluType kFloat = {AluType::Kind::kFloat};

constexpr OpInfo Signature(OpClass op_class, uint8_t operands, bool has_result,
                           Attributes attributes) {
  return {.op_class = op_class,
          .operand_count = operands,
          .has_result = has_result,
          .attributes = attributes};
}

constexpr OpInfo Marker(uint8_t operands) {
  return Signature(OpClass::kMarker, operands, false, {});
}
constexpr OpInfo Jump() { return Signature(OpClass::kJump, 0, false, {}); }
constexpr OpInfo Pure(uint8_t operands, Attributes attributes) {
  return Signature(OpClass::kPure, operands, true, attributes);
}
constexpr OpInfo Deref(uint8_t operands, Attributes attributes) {
  return Signature(OpClass::kDeref, operands, true, attributes | Attributes{kType, kModes});
}
constexpr OpInfo Read(uint8_t operands, Attributes attributes) {
  return Signature(OpClass::kRead, operands, true, attributes);
}
constexpr OpInfo Effect(uint8_t operands, Attributes attributes) {
  return Signature(OpClass::kEffect, operands, false, attributes);
}
constexpr OpInfo ValueEffect(uint8_t operands, Attributes attributes) {
  return Signature(OpClass::kEffect, operands, true, attributes);
}

// Only an operation on floats can be marked exact.
constexpr OpInfo Alu(AluType result, std::initializer_list<AluType> operands) {
  const auto is_float = [](AluType type) { return type.kind == AluType::Kind::kFloat; };
  OpInfo info = Signature(OpClass::kAlu, static_cast<uint8_t>(operands.size()), true, {});
  if (is_float(result) || std::ranges::any_of(operands, is_float)) info.attributes = kExact;
  info.result = result;
  std::ranges::copy(operands, info.operands.begin());
  return info;
}
constexpr OpInfo Convert(AluType result, AluType operand) {
  OpInfo info = Alu(result, {operand});
  info.converts = true;
  return info;
}
// One scalar from two vectors.
constexpr OpInfo Reduction(AluType result, AluType operand, uint8_t components) {
  result.components = 1;
  operand.components = components;
  return Alu(result, {operand, operand});
}
constexpr OpInfo Gather() {
  OpInfo info = Alu(kAny, {{AluType::Kind::kAny, 0, 1}});
  info.operand_count = kVariadic;
  return info;
}

constexpr OpInfo Row(std::string_view name, OpInfo signature, std::string_view meaning) {
  signature.name = name;
  signature.meaning = meaning;
  return signature;
}

}  // namespace

constinit const std::array<OpInfo, kOpCount> kOpTable = {
#define PASSDIFF_OP(enumerator, ...) Row(__VA_ARGS__),
#include "ir/opcodes.inc"
#undef PASSDIFF_OP
};

std::optional<Op> FindOp(std::string_view name) {
  const auto* found = std::ranges::find(kOpTable, name, &OpInfo::name);
  if (found == kOpTable.end()) return std::nullopt;
  return static_cast<Op>(found - kOpTable.begin());
}

}  // namespace passdiff::ir
