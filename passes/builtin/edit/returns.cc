#include "passes/builtin/edit/returns.h"

#include <utility>
#include <vector>

#include "passes/builtin/edit/dominance_repair.h"

namespace passdiff::passes::builtin {
namespace {

bool ReturnsFromLoop(const Function& function) {
  unsigned open_loops = 0;
  for (const Instruction& in : function.body) {
    if (in.op == Op::kLoop) ++open_loops;
    if (in.op == Op::kEndLoop) --open_loops;
    if (in.op == Op::kReturn && open_loops != 0) return true;
  }
  return false;
}

class ReturnLowering {
 public:
  ReturnLowering(Shader& shader, FunctionId function) : rewriter_(shader, function) {
    if (!ReturnsFromLoop(rewriter_.old())) return;
    flag_ = shader.variables.Add({.name = "returned",
                                  .type = ir::TypeTable::Vector(ir::Scalar::kBool),
                                  .function = function});
    SetFlag(false);
  }

  void Run() {
    rewriter_.Loop();
    for (const ValueId id : rewriter_.old().body.ids()) {
      if (rewriter_.old()[id].op != Op::kPhi) PassReturnOn();
      Lower(id);
    }
    PassReturnOn();
    if (!rewriter_.EndsInJump()) rewriter_.Jump(Op::kBreak);
    rewriter_.EndLoop();
    rewriter_.Finish();
  }

 private:
  void SetFlag(bool value) {
    rewriter_.Store(rewriter_.DerefVar(flag_), rewriter_.Const(1, value ? 1 : 0));
  }

  void Lower(ValueId id) {
    const Op op = rewriter_.old()[id].op;
    if (op == Op::kReturn) {
      if (!loop_returns_.empty()) SetFlag(true);
      Break();
      return;
    }
    rewriter_.Keep(id);
    if (op == Op::kLoop) loop_returns_.push_back(false);
    if (op == Op::kEndLoop) {
      may_have_returned_ = loop_returns_.back();
      loop_returns_.pop_back();
    }
  }

  void Break() {
    if (!loop_returns_.empty()) loop_returns_.back() = true;
    rewriter_.Jump(Op::kBreak);
  }

  // After a loop that a return has left, and after its phis, leaves the next loop too.
  void PassReturnOn() {
    if (!std::exchange(may_have_returned_, false)) return;
    rewriter_.If(rewriter_.Load(rewriter_.DerefVar(flag_)));
    Break();
    rewriter_.Else();
    rewriter_.EndIf();
  }

  Rewriter rewriter_;
  VariableId flag_;
  std::vector<bool> loop_returns_;  // For each open loop, whether a return leaves it.
  bool may_have_returned_ = false;
};

}  // namespace

// The loop also ends the block of a halt, shields it from a caller's continuing part, and gives a
// leading phi a block to start.
bool NeedsEnclosingLoop(const Function& function) {
  for (const ValueId id : function.body.ids()) {
    const Op op = function[id].op;
    if (op == Op::kHalt || (op == Op::kReturn && function.body.contains(id.next()))) return true;
  }
  return !function.body.empty() && function.body.front().op == Op::kPhi;
}

void LowerReturns(Shader& shader, FunctionId function) {
  auto& body = shader.functions[function].body;
  if (NeedsEnclosingLoop(shader.functions[function])) {
    ReturnLowering(shader, function).Run();
    RepairDominance(shader, function);
  } else if (!body.empty() && body.back().op == Op::kReturn) {
    body.pop_back();
  }
}

}  // namespace passdiff::passes::builtin
