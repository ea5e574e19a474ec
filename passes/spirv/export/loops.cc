// FunctionExporter: loops.

#include "passes/spirv/export/export.h"
#include "passes/spirv/export/function_exporter.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Op;

constexpr uint32_t kLoopControls[] = {spv::LoopControlMaskNone, spv::LoopControlUnrollMask,
                                      spv::LoopControlUnrollMask, spv::LoopControlDontUnrollMask};

}  // namespace

// The `if` of a conditional break that ends the continuing part, as in a do-while loop.
ir::ValueId FunctionExporter::FinalTest(const ir::Construct& loop) const {
  const ValueId last = loop.close.previous();
  if (function_[last].op != Op::kEndIf || !SoleJump(cfg_.ConstructOf(last))) return {};
  return cfg_.ConstructOf(last).open;
}

// Whether the continuing part has any other break.
bool FunctionExporter::BreaksEarly(const ir::Construct& loop) const {
  if (!loop.middle) return false;
  const ValueId test = FinalTest(loop);
  for (const ValueId id : ir::IdRange<ValueId>{loop.middle, test ? test : loop.close}) {
    if (function_[id].op == Op::kBreak && cfg_[cfg_.BlockOf(id)].loop == loop.open) return true;
  }
  return false;
}

void FunctionExporter::WriteLoop(const ir::Construct& construct) {
  Join header = NewJoin(construct.open);
  // Without a continuing part, the latch merges the sources of the header's phis.
  loops_.push_back({.merge = NewJoin(construct.close),
                    .latch = NewJoin(construct.middle ? construct.middle : construct.open)});
  header.in_variables = loops_.back().merge.in_variables = BreaksEarly(construct);
  Branch(construct.open, header);

  StartBlock(header.label);
  std::vector<size_t> back_edges;  // For each phi, where its second source goes.
  for (const ValueId phi : Phis(header)) {
    const Id first = header.sources[back_edges.size()];
    if (values_[phi].variable == 0) {
      values_[phi].id = Emit(spv::OpPhi, PhiType(phi), {first, header.predecessors[0], 0, 0});
    }
    back_edges.push_back(values_[phi].variable == 0 ? body_.words.size() - 2 : 0);
  }
  const uint32_t control =
      kLoopControls[idioms_.Choose(Idiom::kLoopControl, loops_.size(), std::size(kLoopControls))];
  body_.Add(spv::OpLoopMerge, {loops_.back().merge.label, loops_.back().latch.label, control});
  const Id body = module_.NewId();
  EndBlock(spv::OpBranch, {body});

  StartBlock(body);
  LoadPhiVariables(header);
  const ValueId body_end = construct.middle ? construct.middle : construct.close;
  Region(header.first, body_end);
  Branch(body_end, loops_.back().latch);
  WriteLatch(construct, header);
  for (size_t i = 0; i < back_edges.size(); ++i) {
    if (back_edges[i] == 0) continue;
    body_.words[back_edges[i]] = header.sources[back_edges.size() + i];
    body_.words[back_edges[i] + 1] = header.predecessors[1];
  }

  const Join merge = std::move(loops_.back().merge);
  loops_.pop_back();
  Arrive(merge);
}

// The continue construct must branch to the header even if nothing reaches it.
void FunctionExporter::WriteLatch(const ir::Construct& construct, Join& header) {
  const Join latch = std::move(loops_.back().latch);
  if (construct.middle && !latch.predecessors.empty()) {
    loops_.back().in_latch = true;
    Arrive(latch);
    return WriteContinuing(construct, header);
  }
  StartBlock(latch.label);
  if (latch.predecessors.empty()) {
    for (const ValueId phi : Phis(header)) header.sources.push_back(declare_.Undef(PhiType(phi)));
  } else if (latch.predecessors.size() == 1) {
    header.sources.insert(header.sources.end(), latch.sources.begin(), latch.sources.end());
  } else {
    for (const Id merged : MergeSources(latch)) header.sources.push_back(merged);
  }
  header.predecessors.push_back(block_);
  EndBlock(spv::OpBranch, {header.label});
}

void FunctionExporter::WriteContinuing(const ir::Construct& construct, Join& header) {
  if (!header.in_variables) {
    const ValueId test = FinalTest(construct);
    Region(construct.middle.next(), test ? test : construct.close);
    if (block_ == 0) throw Inexpressible("a continuing part that never ends");
    if (!test) return Branch(construct.close, header);
    return BranchIf(cfg_.ConstructOf(test), loops_.back().merge, header, construct.close);
  }

  // A switch with one case gives the breaks somewhere to go.
  const Id truth = declare_.Vector(ir::Scalar::kBool);
  const Id leaves = loops_.back().leaves = AddLocal(truth);
  const Id last = loops_.back().last = module_.NewId();
  const Id only_case = module_.NewId();
  body_.Add(spv::OpStore, {leaves, declare_.Splat(ir::Scalar::kBool, 1, 0)});
  body_.Add(spv::OpSelectionMerge, {last, spv::SelectionControlMaskNone});
  EndBlock(spv::OpSwitch, {declare_.Uint(0), only_case});
  StartBlock(only_case);
  Region(construct.middle.next(), construct.close);
  if (block_ != 0) {
    Depart(construct.close, header);
    EndBlock(spv::OpBranch, {last});
  }
  StartBlock(last);
  EndBlock(spv::OpBranchConditional,
           {Emit(spv::OpLoad, truth, {leaves}), loops_.back().merge.label, header.label});
}

void FunctionExporter::BreakFromContinuing(ValueId jump) {
  Loop& loop = loops_.back();
  Depart(jump, loop.merge);
  body_.Add(spv::OpStore, {loop.leaves, declare_.Splat(ir::Scalar::kBool, 1, 1)});
  EndBlock(spv::OpBranch, {loop.last});
}

}  // namespace passdiff::passes::spirv
