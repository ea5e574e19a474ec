#include "fuzz/mutate/site.h"

#include <algorithm>

#include "ir/deref.h"

namespace passdiff::fuzz::mutate {

void Site::Open(ir::Case& test_case) {
  case_ = &test_case;
  size_t total = 0;
  for (const ir::FunctionId id : shader().functions.ids()) {
    const size_t size = shader().functions[id].body.size() + 1;
    total += size;
    if (random.Below(total) < size) function_ = id;
  }
  end_ = function().body.next_id();
  variable_count_ = shader().variables.size();
  cfg_.Build(function());
  roles_.Find(shader());
  PointAt(end_);
}

bool Site::PointsToData(ValueId id) const {
  if (!ir::IsDeref(function()[id].op)) return false;
  const ir::VariableId variable = ir::VariableOf(function(), id);
  return !variable ||
         (RolesOf(variable).empty() &&
          shader().variables[variable].decorations.interpolation != ir::Interpolation::kExplicit);
}

void Site::PointAt(ValueId id) {
  const ir::Function& body = function();
  while (id < end_ && (body[id].op == Op::kPhi || body[id].op == Op::kDeclReg)) id = id.next();
  if (id != ValueId(0) && ir::IsJump(body[id.previous()].op)) id = id.previous();
  point_ = id;
  block_ = id == end_ ? cfg_.blocks().next_id().previous() : cfg_.BlockOf(id);
}

void Site::PointNear(ValueId id) {
  const uint32_t reach = random.OneOf({4U, 16U, 48U, end_.index()});
  const uint32_t low = id.index() - std::min(id.index(), reach / 2);
  PointAt(ValueId(random.Between(low, std::min(id.index() + reach, end_.index()))));
}

bool Site::InContinuingPart() const {
  return InLoop() && cfg_.ConstructOf(cfg_[block_].loop).middle < point_;
}

bool Site::Commit(ValueId erased) {
  ir::Function& edited = function();
  const auto added = static_cast<uint32_t>(edited.body.size() - end_.index());
  const auto moved = [&](ValueId id) {
    const uint32_t gap = id > erased ? 1 : 0;
    if (id >= end_) return point_.index() + id.index() - end_.index() - (point_ > erased ? 1 : 0);
    return id.index() + (id >= point_ ? added : 0) - gap;
  };
  for (ir::Operand& operand : edited.operands) operand.value = ValueId(moved(operand.value));
  const auto first = edited.body.begin();
  std::rotate(first + point_.index(), first + end_.index(), edited.body.end());
  if (erased) edited.body.erase(first + moved(erased));
  return true;
}

}  // namespace passdiff::fuzz::mutate
