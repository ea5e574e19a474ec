// FunctionExporter: blocks, phis, ifs and jumps. Code that no branch reaches is left out.

#include <algorithm>

#include "ir/bits.h"
#include "passes/spirv/export/export.h"
#include "passes/spirv/export/function_exporter.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Op;

// What tells one if from another: how its condition is made, and how deep in loops it lies.
uint64_t KeyOfIf(const ir::Function& function, ir::ValueId marker, size_t loop_depth) {
  return ir::Mix(static_cast<uint64_t>(function[function.OperandValue(marker, 0)].op), loop_depth);
}

}  // namespace

void FunctionExporter::StartBlock(Id label) {
  body_.Add(spv::OpLabel, {label});
  block_ = label;
}

void FunctionExporter::EndBlock(spv::Op op, Operands operands) {
  body_.Add(op, operands);
  block_ = 0;
}

void FunctionExporter::Region(ValueId first, ValueId end) {
  for (ValueId id = first; id != end && block_ != 0; id = id.next()) {
    if (!IsMarker(function_[id].op)) {
      Instruction(id);
      continue;
    }
    Release();
    const ir::Construct& construct = cfg_.ConstructOf(id);
    if (function_[id].op == Op::kLoop) {
      WriteLoop(construct);
    } else if (!TryDirectJump(construct)) {
      If(construct);
    }
    id = construct.close;
  }
  Release();
}

ir::IdRange<ir::ValueId> FunctionExporter::Phis(const Join& join) const {
  ValueId last = join.first;
  while (function_.body.contains(last) && function_[last].op == Op::kPhi) last = last.next();
  return {join.first, last};
}

Id FunctionExporter::PhiType(ValueId phi) {
  return declare_.Vector(values_[phi].scalar, function_[phi].shape.components);
}

// Provides the phis' sources for a branch that is about to end this block.
void FunctionExporter::Depart(ValueId edge, Join& target) {
  for (const ValueId phi : Phis(target)) {
    const std::span<const ir::Operand> operands = function_.Operands(phi);
    size_t at = 0;
    while (operands[at].value != edge) at += 2;
    const ValueId source = operands[at + 1].value;
    // A phi takes the type of the first source that reaches it.
    if (!values_[phi].is_typed) {
      values_[phi] = {.scalar = ScalarOf(source), .is_typed = true};
      if (target.in_variables ||
          idioms_.OneIn(3, Idiom::kPhiVariable, function_[phi].shape.components)) {
        values_[phi].variable = AddLocal(PhiType(phi));
      }
    }
    const Id value = Use(source, values_[phi].scalar);
    if (values_[phi].variable != 0) body_.Add(spv::OpStore, {values_[phi].variable, value});
    target.sources.push_back(value);
  }
  target.predecessors.push_back(block_);
}

void FunctionExporter::Branch(ValueId edge, Join& target) {
  if (block_ == 0) return;
  Depart(edge, target);
  EndBlock(spv::OpBranch, {target.label});
}

// One value for each phi; 0 for a phi that a variable holds.
std::vector<Id> FunctionExporter::MergeSources(const Join& join) {
  std::vector<Id> merged;
  std::vector<Id> operands;
  const size_t phi_count = join.sources.size() / join.predecessors.size();
  for (const ValueId phi : Phis(join)) {
    operands.clear();
    for (size_t i = 0; i < join.predecessors.size(); ++i) {
      operands.push_back(join.sources[i * phi_count + merged.size()]);
      operands.push_back(join.predecessors[i]);
    }
    merged.push_back(values_[phi].variable != 0 ? 0 : Emit(spv::OpPhi, PhiType(phi), operands));
  }
  return merged;
}

void FunctionExporter::LoadPhiVariables(const Join& join) {
  for (const ValueId phi : Phis(join)) {
    const Id variable = values_[phi].variable;
    if (variable != 0) values_[phi].id = Emit(spv::OpLoad, PhiType(phi), {variable});
  }
}

void FunctionExporter::Arrive(const Join& join) {
  StartBlock(join.label);
  if (join.predecessors.empty()) {
    // Every block of a continue construct must lead to its last one.
    const Id last = loops_.empty() ? 0 : loops_.back().last;
    return last != 0 ? EndBlock(spv::OpBranch, {last}) : EndBlock(spv::OpUnreachable);
  }
  ValueId phi = join.first;
  for (const Id merged : MergeSources(join)) {
    values_[phi].id = merged;
    phi = phi.next();
  }
  LoadPhiVariables(join);
}

void FunctionExporter::If(const ir::Construct& construct) {
  const uint64_t key = KeyOfIf(function_, construct.open, loops_.size());
  const Id condition = Use(function_.OperandValue(construct.open, 0), ir::Scalar::kBool);
  Join then_branch = NewJoin(construct.open);
  Join else_branch = NewJoin(construct.middle);
  Join merge = NewJoin(construct.close);
  const bool omits_else =
      else_branch.first == construct.close && idioms_.Mostly(Idiom::kOmitEmptyElse);
  Depart(construct.open, then_branch);
  Depart(omits_else ? construct.close : construct.open, omits_else ? merge : else_branch);
  const Id otherwise = omits_else ? merge.label : else_branch.label;

  // A break from a continuing part leaves the switch around it, so no other may lie between.
  const bool may_switch = loops_.empty() || loops_.back().leaves == 0;
  const Id selector = may_switch && idioms_.OneIn(8, Idiom::kSwitch, key)
                          ? Emit(spv::OpSelect, declare_.Vector(ir::Scalar::kU32),
                                 {condition, declare_.Uint(1), declare_.Uint(0)})
                          : 0;
  body_.Add(spv::OpSelectionMerge, {merge.label, spv::SelectionControlMaskNone});
  if (selector != 0) {
    EndBlock(spv::OpSwitch, {selector, otherwise, 1, then_branch.label});
  } else {
    EndBlock(spv::OpBranchConditional, {condition, then_branch.label, otherwise});
  }

  Arrive(then_branch);
  Region(then_branch.first, construct.middle);
  Branch(construct.middle, merge);
  if (!omits_else) {
    Arrive(else_branch);
    Region(else_branch.first, construct.close);
    Branch(construct.close, merge);
  }
  // Few modules have one, since merge-return refuses them.
  if (merge.predecessors.size() == 1 && idioms_.OneIn(8, Idiom::kDeadBlock) &&
      std::ranges::none_of(loops_, &Loop::in_latch)) {
    AddDeadEdge(merge);
  }
  Arrive(merge);
}

// The block that a front end opens after a jump, for any statements that follow it.
void FunctionExporter::AddDeadEdge(Join& merge) {
  StartBlock(module_.NewId());
  for (const ValueId phi : Phis(merge)) merge.sources.push_back(declare_.Undef(PhiType(phi)));
  merge.predecessors.push_back(block_);
  EndBlock(spv::OpBranch, {merge.label});
}

// The break or continue that is all that an if holds, as in a `for` loop's test.
ir::ValueId FunctionExporter::SoleJump(const ir::Construct& construct) const {
  if (function_[construct.open].op != Op::kIf) return {};
  if (construct.close.index() - construct.open.index() != 3) return {};
  const ValueId jump =
      construct.middle == construct.open.next() ? construct.middle.next() : construct.open.next();
  return function_[jump].op == Op::kBreak || function_[jump].op == Op::kContinue ? jump : ValueId();
}

// `a < b` for `a >= b`, or else 0.
Id FunctionExporter::Opposite(ValueId condition) {
  const Op op = function_[condition].op;
  if (op != Op::kUGe || !idioms_.Mostly(Idiom::kLoopTest)) return 0;
  const ir::Scalar scalar =
      ir::UnsignedScalar(function_[function_.OperandValue(condition, 0)].shape.bits);
  return Emit(spv::OpULessThan, declare_.Vector(ir::Scalar::kBool),
              {Argument(condition, 0, scalar), Argument(condition, 1, scalar)});
}

// Ends the block with such an if, as one branch.
void FunctionExporter::BranchIf(const ir::Construct& construct, Join& target, Join& next,
                                ValueId next_edge) {
  const ValueId jump = SoleJump(construct);
  const ValueId test = function_.OperandValue(construct.open, 0);
  const Id opposite = Opposite(test);
  const bool if_true = (jump < construct.middle) == (opposite == 0);
  const Id condition = opposite != 0 ? opposite : Use(test, ir::Scalar::kBool);
  Depart(jump, target);
  Depart(next_edge, next);
  EndBlock(spv::OpBranchConditional,
           {condition, if_true ? target.label : next.label, if_true ? next.label : target.label});
}

bool FunctionExporter::TryDirectJump(const ir::Construct& construct) {
  const ValueId jump = SoleJump(construct);
  if (!jump || loops_.back().in_latch || !idioms_.Mostly(Idiom::kDirectJump, loops_.size())) {
    return false;
  }
  Join next = NewJoin(construct.close);
  BranchIf(construct, function_[jump].op == Op::kBreak ? loops_.back().merge : loops_.back().latch,
           next, jump < construct.middle ? construct.close : construct.middle);
  Arrive(next);
  return true;
}

void FunctionExporter::Jump(ValueId id) {
  const Op op = function_[id].op;
  if (op == Op::kBreak) {
    return loops_.back().in_latch ? BreakFromContinuing(id) : Branch(id, loops_.back().merge);
  }
  if (op == Op::kContinue && !loops_.back().in_latch) return Branch(id, loops_.back().latch);
  if (std::ranges::any_of(loops_, &Loop::in_latch)) {
    throw Inexpressible(std::string(Info(op).name) + " in a continuing part");
  }
  if (op == Op::kHalt && id_ != shader_.entry) throw Inexpressible("halt in a called function");
  Return();
}

void FunctionExporter::Discard(ValueId id) {
  const Op op = function_[id].op;
  const bool demotes = op == Op::kDemote || op == Op::kDemoteIf;
  if (!demotes && std::ranges::any_of(loops_, &Loop::in_latch)) {
    throw Inexpressible("terminate in a continuing part");
  }
  const Id merge = function_[id].operand_count != 0 ? module_.NewId() : 0;
  if (merge != 0) {
    const Id condition = Use(function_.OperandValue(id, 0), ir::Scalar::kBool);
    const Id taken = module_.NewId();
    body_.Add(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
    EndBlock(spv::OpBranchConditional, {condition, taken, merge});
    StartBlock(taken);
  }
  if (demotes) {
    module_.Require(spv::CapabilityDemoteToHelperInvocation, "SPV_EXT_demote_to_helper_invocation");
    body_.Add(spv::OpDemoteToHelperInvocation);
  } else if (idioms_.OneIn(2, Idiom::kTerminate)) {
    module_.Enable("SPV_KHR_terminate_invocation");
    EndBlock(spv::OpTerminateInvocation);
  } else {
    EndBlock(spv::OpKill);
  }
  if (merge == 0) return;
  if (block_ != 0) EndBlock(spv::OpBranch, {merge});
  StartBlock(merge);
}

}  // namespace passdiff::passes::spirv
