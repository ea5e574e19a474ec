#include "passes/builtin/edit/copies.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "passes/builtin/edit/rewrite.h"

namespace passdiff::passes::builtin {
namespace {

// A deref of the new body on one side of the copy.
struct Cursor {
  ValueId deref;
  std::span<const ValueId> rest;  // The steps that are still to be taken from it.
};

// One side of the copy: where its first wildcard or new step starts, and the steps from there.
struct Side {
  ValueId start;
  VariableId variable;
  unsigned depth = 0;  // Of the start.
  std::vector<ValueId> steps;

  ValueId end() const { return steps.empty() ? start : steps.back(); }
};

// Adds member and wildcard steps below both sides, and then writes out the wildcards that must go.
class CopySplitter {
 public:
  CopySplitter(Rewriter& rewriter, const DescentPolicy& policy, const CopyPart& part)
      : rewriter_(rewriter), policy_(policy), part_(part) {}

  void Run(const Places& places, ValueId copy) {
    const Function& old = rewriter_.old();
    for (unsigned i = 0; i < sides_.size(); ++i) {
      ValueId deref = old.OperandValue(copy, i);
      for (; places[deref].wildcard; deref = old.OperandValue(deref, 0)) {
        sides_[i].steps.insert(sides_[i].steps.begin(), rewriter_.Map(deref));
      }
      sides_[i].start = rewriter_.Map(deref);
      sides_[i].variable = places[deref].variable;
      sides_[i].depth = places[deref].depth;
    }
    Widen();
  }

 private:
  Descent WishAt(const Side& side, size_t steps) const {
    const ValueId deref = steps == 0 ? side.start : side.steps[steps - 1];
    return policy_(side.variable, side.depth + steps, rewriter_[deref].type);
  }

  void Widen() {
    const ir::Type type = rewriter_.shader().types[rewriter_[sides_[0].end()].type];
    if (type.scalar_count == 0) return;
    const bool goes_on = std::ranges::any_of(sides_, [&](const Side& side) {
      return WishAt(side, side.steps.size()) != Descent::kStop;
    });
    if (type.is_leaf() || !goes_on) {
      EmitParts();
      return;
    }
    for (uint32_t i = 0; i < (type.is_struct() ? type.length : 1); ++i) {
      for (Side& side : sides_) {
        side.steps.push_back(type.is_struct() ? rewriter_.DerefStruct(side.end(), i)
                                              : rewriter_.DerefWildcard(side.end()));
      }
      Widen();
      for (Side& side : sides_) side.steps.pop_back();
    }
  }

  // A bit for each pair of wildcards, outermost first, that is written out.
  uint64_t ChooseWildcards() const {
    uint64_t chosen = 0;
    for (const Side& side : sides_) {
      uint64_t bit = 1;
      for (size_t i = 0; i < side.steps.size(); ++i) {
        if (rewriter_[side.steps[i]].op != Op::kDerefWildcard) continue;
        if (WishAt(side, i) == Descent::kUnroll) chosen |= bit;
        bit <<= 1;
      }
    }
    return chosen;
  }

  void EmitParts() {
    const uint64_t chosen = ChooseWildcards();
    if (chosen == 0) {
      part_(sides_[0].end(), sides_[1].end());
    } else {
      Unroll({sides_[0].start, sides_[0].steps}, {sides_[1].start, sides_[1].steps}, chosen);
    }
  }

  void Unroll(Cursor destination, Cursor source, uint64_t chosen) {
    MoveToWildcard(destination);
    MoveToWildcard(source);
    if (destination.rest.empty()) {
      part_(destination.deref, source.deref);
      return;
    }
    const bool unrolls = (chosen & 1) != 0;
    const uint32_t length = rewriter_.shader().types[rewriter_[destination.deref].type].length;
    for (uint32_t i = 0; i < (unrolls ? length : 1); ++i) {
      const auto element = [&](const Cursor& array) -> Cursor {
        return {
            unrolls ? rewriter_.DerefChild(array.deref, i) : rewriter_.DerefWildcard(array.deref),
            array.rest.subspan(1)};
      };
      const Cursor first = element(destination);
      Unroll(first, element(source), std::rotr(chosen, 1));
    }
  }

  void MoveToWildcard(Cursor& cursor) {
    for (; !cursor.rest.empty(); cursor.rest = cursor.rest.subspan(1)) {
      if (rewriter_[cursor.rest.front()].op == Op::kDerefWildcard) return;
      cursor.deref = RepeatStep(rewriter_, cursor.deref, cursor.rest.front());
    }
  }

  Rewriter& rewriter_;
  const DescentPolicy& policy_;
  const CopyPart& part_;
  std::array<Side, 2> sides_;  // The destination and the source.
};

}  // namespace

void SplitCopy(Rewriter& rewriter, const Places& places, ValueId copy, const DescentPolicy& policy,
               const CopyPart& part) {
  CopySplitter(rewriter, policy, part).Run(places, copy);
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
