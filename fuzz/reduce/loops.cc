// Reductions that turn a loop into straight code, or into the shortest loop that repeats.
#include <array>

#include "fuzz/reduce/constructs.h"
#include "fuzz/reduce/reductions.h"
#include "ir/rewriter.h"

namespace passdiff::fuzz {
namespace {

using ir::Op;
using ir::ValueId;

bool IsOwnJump(const ConstructPlace& loop, ValueId id) {
  const Op op = loop.function[id].op;
  return (op == Op::kBreak || op == Op::kContinue) &&
         loop.cfg[loop.cfg.BlockOf(id)].loop == loop.open;
}

// Appends a copy of the body that starts with `carried` in the header's phis, and replaces
// `carried` with what it leaves for the next iteration.
void CopyIteration(Patch& patch, const ConstructPlace& loop, std::vector<ValueId>& carried) {
  ir::Cloner cloner(loop.function, patch);
  for (const ValueId id : ir::IdRange<ValueId>{ValueId(0), loop.open}) cloner.Replace(id, id);
  const ir::IdRange<ValueId> phis = loop.PhisAfter(loop.open);
  for (const ValueId phi : phis) cloner.Replace(phi, carried[phi.index() - phis.first.index()]);
  for (const ValueId id : ir::IdRange<ValueId>{phis.last, loop.close}) {
    if (IsOwnJump(loop, id)) continue;
    const ValueId copy = cloner.Keep(id);
    if (id == loop.middle) patch.Remove(copy);
  }
  cloner.MapPhis();
  for (const ValueId phi : phis) {
    const ValueId source = loop.SourceOf(phi, loop.open.next(), loop.close);
    if (source) carried[phi.index() - phis.first.index()] = cloner.Map(source);
  }
}

// Every iteration runs to its end.
void Unroll(Draft& draft, const ConstructPlace& loop, unsigned iterations) {
  Patch& patch = draft.patch(loop.function_id);
  const ir::IdRange<ValueId> phis = loop.PhisAfter(loop.open);
  std::vector<ValueId> carried;
  for (const ValueId phi : phis) {
    const ValueId source = loop.SourceOf(phi, loop.open, loop.open);
    carried.push_back(source ? source : patch.ConstantFor(phi));
  }
  patch.InsertBefore(loop.open);
  for (unsigned i = 1; i < iterations; ++i) CopyIteration(patch, loop, carried);

  for (const ValueId phi : phis) patch.Replace(phi, carried[phi.index() - phis.first.index()]);
  for (const ValueId id : loop.inside()) {
    if (id == loop.middle || IsOwnJump(loop, id)) patch.Remove(id);
  }
  patch.Remove(loop.open);
  patch.Remove(loop.close);
}

// Only the iteration that a constant for each phi describes.
void KeepSeenIteration(Draft& draft, const ConstructPlace& loop) {
  Unroll(draft, loop, 1);
  Patch& patch = draft.patch(loop.function_id);
  for (const ValueId phi : loop.PhisAfter(loop.open)) patch.Replace(phi, patch.ConstantFor(phi));
}

}  // namespace

void UnrollLoop(Draft& draft) {
  // Larger bodies have yet to be reduced, and copies would multiply that work.
  constexpr uint32_t kLargestCopiedBody = 60;
  ForEachConstruct(draft.shader(), [&](const ConstructPlace& loop) {
    if (!loop.is_loop()) return;
    if (draft.Take()) Unroll(draft, loop, 1);
    if (draft.Take()) KeepSeenIteration(draft, loop);
    if (loop.close.index() - loop.open.index() > kLargestCopiedBody) return;
    if (draft.Take()) Unroll(draft, loop, 2);
  });
}

// Ends the body with the only break, which a phi of false and true takes the second time.
void LoopTwice(Draft& draft) {
  ForEachConstruct(draft.shader(), [&](const ConstructPlace& loop) {
    if (!loop.is_loop() || loop.middle || !draft.Take()) return;
    Patch& patch = draft.patch(loop.function_id);
    for (const ValueId id : loop.inside()) {
      if (IsOwnJump(loop, id)) patch.Remove(id);
    }
    const std::array<ir::PhiSource, 2> sources = {
        {{loop.open, patch.Constant(1, 0)}, {loop.close, patch.Constant(1, 1)}}};
    patch.InsertBefore(loop.open.next());
    const ValueId is_second = patch.Phi(ir::MakeShape(1), sources);
    patch.InsertBefore(loop.close);
    patch.If(is_second);
    patch.Jump(Op::kBreak);
    patch.Else();
    patch.EndIf();
  });
}

// Its instructions become the end of the body.
void DropContinuing(Draft& draft) {
  ForEachConstruct(draft.shader(), [&](const ConstructPlace& loop) {
    if (!loop.is_loop() || !loop.middle || !draft.Take()) return;
    Patch& patch = draft.patch(loop.function_id);
    patch.Remove(loop.middle);
    for (const ValueId phi : loop.PhisAfter(loop.middle)) {
      const ValueId source = loop.SourceOf(phi, loop.middle, loop.middle);
      if (source) patch.Replace(phi, source);
    }
  });
}

}  // namespace passdiff::fuzz
