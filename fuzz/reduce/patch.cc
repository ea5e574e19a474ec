#include "fuzz/reduce/patch.h"

#include <algorithm>

#include "ir/bits.h"
#include "ir/rewriter.h"

namespace passdiff::fuzz {

using ir::Op;
using ir::ValueId;

bool IsHandle(Op op) {
  return IsDeref(op) || op == Op::kResourceIndex || op == Op::kLoadDescriptor || op == Op::kDeclReg;
}

Patch::Patch(ir::Shader& shader, ir::FunctionId function, Values& values)
    : Builder(shader, function),
      id_(function),
      values_(&values),
      old_end_(shader.functions[function].body.next_id()),
      edits_(old_end_.index()) {}

// Instructions that the builder has added since the last call get the current position here.
Patch::Edit& Patch::EditOf(ValueId id) {
  edits_.resize(function().body.size(), {.before = position_});
  return edits_[id];
}

void Patch::InsertBefore(ValueId position) {
  edits_.resize(function().body.size(), {.before = position_});
  position_ = position;
}

void Patch::Remove(ValueId first, ValueId last) {
  for (const ValueId id : ir::IdRange<ValueId>{first, last.next()}) Remove(id);
}

ValueId Patch::Constant(unsigned bits, std::span<const uint64_t> components) {
  std::vector<uint64_t> literals(components.begin(), components.end());
  for (uint64_t& literal : literals) literal &= ir::LowBits(bits);
  const auto [entry, is_new] = constants_.try_emplace({bits, std::move(literals)});
  if (is_new) {
    entry->second = Const(bits, entry->first.second);
    EditOf(entry->second).before = {};
  }
  return entry->second;
}

ValueId Patch::ConstantFor(ValueId id) {
  const ir::Shape shape = (*this)[id].shape;
  if ((*this)[id].op == Op::kConst) return Constant(shape.bits, function().Literals(id));
  const Components components = id < old_end_ ? values_->Of(id_, id) : Components{};
  return Constant(shape.bits, std::span(components).first(shape.components));
}

void Patch::ShareConstants() {
  if (constants_.empty()) return;
  for (const ValueId id : ir::IdRange<ValueId>{ValueId(0), old_end_}) {
    if ((*this)[id].op != Op::kConst || edits_[id].replacement) continue;
    const std::span<const uint64_t> literals = function().Literals(id);
    const auto found =
        constants_.find({(*this)[id].shape.bits, {literals.begin(), literals.end()}});
    if (found != constants_.end()) Replace(id, found->second);
  }
}

// Every instruction but the constants at the top, in its place.
std::vector<ValueId> Patch::Order() {
  InsertBefore(position_);
  std::vector<ValueId> added;
  for (const ValueId id : ir::IdRange<ValueId>{old_end_, edits_.next_id()}) {
    if (edits_[id].before) added.push_back(id);
  }
  std::ranges::sort(added, {}, [&](ValueId id) { return std::pair(edits_[id].before, id); });
  std::vector<ValueId> order;
  order.reserve(edits_.size());
  auto next = added.begin();
  for (const ValueId id : ir::IdRange<ValueId>{ValueId(0), old_end_}) {
    while (next != added.end() && edits_[*next].before == id) order.push_back(*next++);
    order.push_back(id);
  }
  order.insert(order.end(), next, added.end());
  return order;
}

// Returns whether the instruction can stay.
bool Patch::MendOperands(ValueId id) {
  const Op op = (*this)[id].op;
  const bool is_phi = op == Op::kPhi;
  // A phi's even operands are edges, which RepairPhis sees to.
  for (unsigned i = is_phi ? 1 : 0; i < (*this)[id].operand_count; i += is_phi ? 2 : 1) {
    ValueId value = function().OperandValue(id, i);
    if (!value) continue;
    while (edits_[value].replacement) value = edits_[value].replacement;
    if (edits_[value].removed) {
      if (!is_phi && (IsHandle((*this)[value].op) || op == Op::kDerefCast)) return false;
      value = ConstantFor(value);
    }
    function().Operands(id)[i].value = value;
  }
  return true;
}

void Patch::MendAll(std::span<const ValueId> order) {
  std::vector<ValueId> phis;
  bool block_is_gone = false;  // The last marker was removed, and phis have nothing to join.
  bool after_jump = false;
  unsigned depth = 0;  // Of the constructs that were opened after the jump.
  for (const ValueId id : order) {
    const Op op = (*this)[id].op;
    if (after_jump && !edits_[id].removed) {
      if (op == Op::kIf || op == Op::kLoop) ++depth;
      after_jump = depth != 0 || !IsMarker(op);
      if (after_jump && (op == Op::kEndIf || op == Op::kEndLoop)) --depth;
      edits_[id].removed = after_jump;
    }
    if (IsMarker(op)) block_is_gone = edits_[id].removed;
    if (edits_[id].removed || edits_[id].replacement) continue;
    if (op == Op::kPhi && !block_is_gone) {
      phis.push_back(id);
    } else if (op == Op::kPhi || !MendOperands(id)) {
      edits_[id].removed = true;
    } else if (IsJump(op)) {
      after_jump = true;
    }
  }
  for (const ValueId phi : phis) MendOperands(phi);
}

void Patch::Finish() {
  const std::vector<ValueId> order = Order();
  MendAll(order);
  // Mending makes constants, and sharing them leaves more operands to mend.
  ShareConstants();
  MendAll(order);

  ir::Rewriter rewriter(shader(), id_);
  for (const auto& [literals, id] : constants_) rewriter.Keep(id);
  for (const ValueId id : order) {
    if (!edits_[id].removed && !edits_[id].replacement) rewriter.Keep(id);
  }
  rewriter.Finish();
}

}  // namespace passdiff::fuzz
