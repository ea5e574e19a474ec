#include "passes/builtin/edit/dominance_repair.h"

#include <algorithm>
#include <vector>

#include "ir/cfg.h"

namespace passdiff::passes::builtin {
namespace {

struct BrokenUse {
  ValueId position;  // The user, or for a phi the name of the edge.
  ValueId user;
  unsigned operand = 0;
  ValueId mended;  // In the new body.
};

bool IsComputedAgain(Op op) {
  return IsDeref(op) || op == Op::kConst || op == Op::kUndef || op == Op::kParam ||
         op == Op::kResourceIndex || op == Op::kLoadDescriptor;
}

std::vector<BrokenUse> FindBrokenUses(const Function& function) {
  const ir::Cfg cfg(function);
  std::vector<BrokenUse> uses;
  for (const ValueId id : function.body.ids()) {
    const bool is_phi = function[id].op == Op::kPhi;
    for (unsigned i = is_phi ? 1 : 0; i < function[id].operand_count; i += is_phi ? 2 : 1) {
      const ValueId position = is_phi ? function.OperandValue(id, i - 1) : id;
      if (cfg.IsAvailable(function.OperandValue(id, i), position)) continue;
      uses.push_back({.position = position, .user = id, .operand = i});
    }
  }
  std::ranges::sort(uses, {}, &BrokenUse::position);
  return uses;
}

class DominanceRepair {
 public:
  DominanceRepair(Shader& shader, FunctionId function)
      : function_(function),
        rewriter_(shader, function),
        old_(rewriter_.old()),
        spills_(old_.body.size()) {}

  void Run(std::vector<BrokenUse>& uses) {
    DeclareSpills(uses);
    auto use = uses.begin();
    std::vector<ValueId> unstored;  // The stores for phis wait until the last phi of the block.
    for (const ValueId id : old_.body.ids()) {
      if (old_[id].op != Op::kPhi) {
        for (const ValueId value : unstored) {
          rewriter_.Store(rewriter_.DerefVar(spills_[value]), rewriter_.Map(value));
        }
        unstored.clear();
      }
      for (; use != uses.end() && use->position == id; ++use) {
        use->mended = Recover(old_.OperandValue(use->user, use->operand));
      }
      rewriter_.Keep(id);
      if (spills_[id]) unstored.push_back(id);
    }
    rewriter_.Finish();
    for (const BrokenUse& broken : uses) {
      rewriter_.function().Operands(rewriter_.Map(broken.user))[broken.operand].value =
          broken.mended;
    }
  }

 private:
  void DeclareSpills(const std::vector<BrokenUse>& uses) {
    IdVector<ValueId, bool> needed(old_.body.size());
    for (const BrokenUse& use : uses) needed[old_.OperandValue(use.user, use.operand)] = true;
    for (size_t i = needed.size(); i-- > 0;) {
      const ValueId id(i);
      if (!needed[id]) continue;
      if (IsComputedAgain(old_[id].op)) {
        for (const ir::Operand& operand : old_.Operands(id)) needed[operand.value] = true;
      } else {
        spills_[id] =
            rewriter_.shader().variables.Add({.name = "spill",
                                              .type = ir::TypeTable::Holding(old_[id].shape),
                                              .function = function_});
      }
    }
  }

  ValueId Recover(ValueId id) {
    if (spills_[id]) return rewriter_.Load(rewriter_.DerefVar(spills_[id]));
    if (old_[id].op == Op::kConst) return rewriter_.Const(old_[id].shape.bits, old_.Literals(id));
    std::vector<ir::Operand> operands;
    for (const ir::Operand& operand : old_.Operands(id)) {
      operands.emplace_back(Recover(operand.value));
    }
    return rewriter_.Add(old_[id], operands);
  }

  FunctionId function_;
  Rewriter rewriter_;
  const Function& old_;
  IdVector<ValueId, VariableId> spills_;
};

}  // namespace

void RepairDominance(Shader& shader, FunctionId function) {
  std::vector<BrokenUse> uses = FindBrokenUses(shader.functions[function]);
  if (!uses.empty()) DominanceRepair(shader, function).Run(uses);
}

}  // namespace passdiff::passes::builtin
