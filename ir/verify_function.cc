// Verifies control flow, dominance, and the form that the opcode table gives each instruction.
#include <algorithm>
#include <array>

#include "ir/attribute.h"
#include "ir/limits.h"
#include "ir/verifier.h"

namespace passdiff::ir {
namespace {

// One bit for each field that differs from its default.
uint32_t FieldsInUse(const Instruction& in) {
  const auto bit = [](bool set, unsigned position) { return (set ? 1U : 0U) << position; };
  return bit(in.exact, 0) | bit(!in.modes.empty(), 1) | bit(in.write_mask != 0, 2) |
         bit(!in.access.empty(), 3) | bit(!in.source_access.empty(), 4) | bit(bool{in.type}, 5) |
         bit(in.index != 0, 6) | bit(in.base != 0, 7) | bit(in.range != 0, 8) |
         bit(in.stride != 0, 9) | bit(in.align_mul != 0, 10) | bit(in.align_offset != 0, 11);
}

std::array<uint32_t, kOpCount> FindAllowedFields() {
  std::array<uint32_t, kOpCount> allowed;
  for (unsigned op = 0; op < kOpCount; ++op) {
    Instruction in;
    for (const Attribute attribute : kOpTable[op].attributes) SetAttribute(in, attribute, 1);
    allowed[op] = FieldsInUse(in);
  }
  return allowed;
}

const std::array<uint32_t, kOpCount> kAllowedFields = FindAllowedFields();

}  // namespace

bool Verifier::CheckFunction() {
  const Function& function = *function_;
  if (!Require(std::ranges::all_of(function.parameters, IsValid),
               "a parameter has no valid shape") ||
      !CheckStructure()) {
    return false;
  }
  if (first_marker_ || !phis_.empty()) cfg_.Build(function);
  special_.assign(function.body.size(), 0);
  ValueId block_start(0);
  for (const ValueId id : function.body.ids()) {
    const Instruction& in = function[id];
    place_.instruction = id;
    if (!CheckForm(in)) return false;
    if (in.op == Op::kPhi) continue;
    if (!CheckOperands(in, block_start) || !CheckMeaning(in)) return false;
    if (IsMarker(in.op)) block_start = id.next();
  }
  return std::ranges::all_of(phis_, [this](ValueId phi) { return CheckPhi(phi); });
}

bool Verifier::CheckStructure() {
  const Function& function = *function_;
  open_.assign(1, {Op::kCount, false, false});
  phis_.clear();
  first_marker_ = {};
  for (const ValueId id : function.body.ids()) {
    const Op op = function[id].op;
    place_.instruction = id;
    if (!Require(op < Op::kCount, "unknown opcode")) return false;
    if (IsMarker(op)) {
      first_marker_ = std::min(first_marker_, id);
      if (!CheckMarker(op)) return false;
    } else if (IsJump(op)) {
      const Op next = function.body.contains(id.next()) ? function[id.next()].op : Op::kEndIf;
      if (!Require(next < Op::kCount && IsMarker(next), "a jump is not the last of its block") ||
          !CheckJump(op)) {
        return false;
      }
    } else if (op == Op::kPhi) {
      const Op previous = id == ValueId(0) ? Op::kPhi : function[id.previous()].op;
      if (!Require(previous == Op::kPhi || IsMarker(previous),
                   "a phi is not at the start of its block")) {
        return false;
      }
      phis_.push_back(id);
    }
  }
  return Require(open_.size() == 1, "an if or a loop is not closed");
}

bool Verifier::CheckMarker(Op op) {
  OpenConstruct& top = open_.back();
  const Op latest = top.marker;
  bool fits = true;
  switch (op) {
    case Op::kIf:
      open_.push_back({op, top.in_loop, top.in_continuing});
      break;
    case Op::kLoop:
      open_.push_back({op, true, false});
      break;
    case Op::kElse:
      fits = latest == Op::kIf;
      top.marker = op;
      break;
    case Op::kContinuing:
      fits = latest == Op::kLoop;
      top = {op, true, true};
      break;
    default:
      fits =
          op == Op::kEndIf ? latest == Op::kElse : latest == Op::kLoop || latest == Op::kContinuing;
      open_.pop_back();
  }
  return Require(fits, "ifs and loops are not properly nested") &&
         RequireAtMost(open_.size() - 1, kMaxBlockNesting, "ifs and loops are nested too deeply");
}

bool Verifier::CheckJump(Op op) {
  return Require(open_.back().in_loop || op == Op::kReturn || op == Op::kHalt,
                 "a break or continue is outside any loop") &&
         Require(!open_.back().in_continuing || op == Op::kBreak,
                 "only a break can leave a continuing part");
}

inline bool Verifier::CheckForm(const Instruction& in) {
  const OpInfo& info = Info(in.op);
  if (!Require(uint64_t{in.first_operand} + in.operand_count <= function_->operands.size(),
               "the operands lie outside the pool")) {
    return false;
  }
  operands_ = {function_->operands.data() + in.first_operand, in.operand_count};
  return Require(in.operand_count == info.operand_count || info.operand_count == kVariadic,
                 "wrong number of operands") &&
         Require(info.has_result ? IsValid(in.shape) : in.shape == Shape{},
                 "the result has no valid shape") &&
         Require((FieldsInUse(in) & ~kAllowedFields[static_cast<unsigned>(in.op)]) == 0,
                 "an attribute is set that the opcode does not have") &&
         Require(IsNamed(in.access | in.source_access), "unknown access flag");
}

inline bool Verifier::CheckOperands(const Instruction& in, ValueId block_start) {
  const ValueId id = place_.instruction;
  for (unsigned i = 0; i < operands_.size(); ++i) {
    const ValueId value = operands_[i].value;
    if (!Require(value < id && (value >= block_start || cfg_.IsAvailable(value, id)),
                 "an operand's definition does not dominate its use") ||
        !Require(!(*function_)[value].shape.empty(), "an operand has no value") ||
        (special_[value] != 0 && !CheckSpecialUse(in, i, value))) {
      return false;
    }
  }
  return true;
}

bool Verifier::CheckSpecialUse(const Instruction& in, unsigned position, ValueId value) {
  if ((*function_)[value].op == Op::kDeclReg) {
    return Require(position == 0 && in.op >= Op::kLoadReg && in.op <= Op::kStoreRegIndirect,
                   "a register is used as a value");
  }
  if (in.op == Op::kCopy) return true;
  special_[place_.instruction] = 1;
  return Require(position == 0 && (in.op == Op::kDerefArray || in.op == Op::kDerefStruct ||
                                   in.op == Op::kDerefWildcard),
                 "a wildcard is used outside a copy");
}

bool Verifier::CheckPhi(ValueId phi) {
  constexpr Modes kNeedChains = {Mode::kInput, Mode::kOutput, Mode::kUniform};
  const Function& function = *function_;
  place_.instruction = phi;
  operands_ = function.Operands(phi);
  const std::span<const Edge> edges = cfg_.Predecessors(cfg_.BlockOf(phi));
  const char* const mismatch = "a phi's sources are not the edges into its block";
  if (!Require(operands_.size() == 2 * edges.size(), mismatch)) return false;
  for (size_t i = 0; i < edges.size(); ++i) {
    const ValueId value = operands_[2 * i + 1].value;
    if (!Require(operands_[2 * i].value == edges[i].name, mismatch) ||
        !Require(cfg_.IsAvailable(value, edges[i].name),
                 "a phi's source does not dominate its edge") ||
        !RequireShape(function[value].shape, function[phi].shape,
                      "a phi's source has another shape") ||
        !Require(!IsDeref(function[value].op) || !function[value].modes.HasAny(kNeedChains),
                 "a deref of an input, output or uniform feeds a phi") ||
        (special_[value] != 0 && !CheckSpecialUse(function[phi], 1, value))) {
      return false;
    }
  }
  return true;
}

}  // namespace passdiff::ir
