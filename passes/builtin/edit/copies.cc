#include "passes/builtin/edit/copies.h"

#include <algorithm>
#include <span>
#include <vector>

#include "passes/builtin/analysis/aliasing.h"
#include "passes/builtin/edit/rewrite.h"

namespace passdiff::passes::builtin {
namespace {

// One side of the copy, part of the way down.
struct Cursor {
  ValueId deref;
  VariableId variable;
  unsigned depth = 0;
  std::span<const ValueId> rest;  // The copy's own steps from its next wildcard on.
};

class CopySplitter {
 public:
  CopySplitter(Rewriter& rewriter, const Places& places, const DescentPolicy& policy,
               const CopyPart& part)
      : rewriter_(rewriter), places_(places), policy_(policy), part_(part) {}

  void Run(ValueId copy) {
    const Function& old = rewriter_.old();
    ordered_ = IsOrderObservable(rewriter_.shader(), old, places_, copy);
    std::vector<ValueId> destination_steps;
    std::vector<ValueId> source_steps;
    Descend(Start(old.OperandValue(copy, 0), destination_steps),
            Start(old.OperandValue(copy, 1), source_steps));
  }

 private:
  Cursor Start(ValueId deref, std::vector<ValueId>& steps) const {
    for (; places_[deref].wildcard; deref = rewriter_.old().OperandValue(deref, 0)) {
      steps.insert(steps.begin(), rewriter_.Map(deref));
    }
    return {rewriter_.Map(deref), places_[deref].variable, places_[deref].depth, steps};
  }

  Descent WishOf(const Cursor& side) const {
    return policy_(side.variable, side.depth, rewriter_[side.deref].type);
  }

  void Descend(const Cursor& destination, const Cursor& source) {
    const ir::Type type = rewriter_.shader().types[rewriter_[destination.deref].type];
    if (type.scalar_count == 0) return;
    const Descent wish = std::max(WishOf(destination), WishOf(source));
    if (destination.rest.empty() && (type.is_leaf() || wish == Descent::kStop)) {
      part_(destination.deref, source.deref);
    } else if (type.is_struct() || wish == Descent::kUnroll || ordered_) {
      for (uint32_t i = 0; i < type.length; ++i) DescendTo(destination, source, i);
    } else {
      DescendTo(destination, source, kAnyIndex);
    }
  }

  void DescendTo(const Cursor& destination, const Cursor& source, uint32_t index) {
    const Cursor first = Child(destination, index);
    Descend(first, Child(source, index));
  }

  // Goes to a child, and on to the next wildcard.
  Cursor Child(Cursor side, uint32_t index) {
    side.deref = index == kAnyIndex ? rewriter_.DerefWildcard(side.deref)
                                    : rewriter_.DerefChild(side.deref, index);
    ++side.depth;
    while (!side.rest.empty()) {
      side.rest = side.rest.subspan(1);
      if (side.rest.empty() || rewriter_[side.rest.front()].op == Op::kDerefWildcard) break;
      side.deref = RepeatStep(rewriter_, side.deref, side.rest.front());
      ++side.depth;
    }
    return side;
  }

  Rewriter& rewriter_;
  const Places& places_;
  const DescentPolicy& policy_;
  const CopyPart& part_;
  bool ordered_ = false;
};

}  // namespace

void SplitCopy(Rewriter& rewriter, const Places& places, ValueId copy, const DescentPolicy& policy,
               const CopyPart& part) {
  CopySplitter(rewriter, places, policy, part).Run(copy);
}

void UnrollCopy(Rewriter& rewriter, const Places& places, ValueId copy, const CopyPart& part) {
  SplitCopy(
      rewriter, places, copy, [](VariableId, unsigned, TypeId) { return Descent::kUnroll; }, part);
}

void LowerCopy(Rewriter& rewriter, const Places& places, ValueId copy) {
  const Instruction& in = rewriter.old()[copy];
  UnrollCopy(rewriter, places, copy, [&](ValueId destination, ValueId source) {
    rewriter.Store(destination, rewriter.Load(source, in.source_access), UINT16_MAX, in.access);
  });
}

}  // namespace passdiff::passes::builtin
