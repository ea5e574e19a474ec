// The sweep that most passes are made of, and the derefs that they build in it.
#pragma once

#include <functional>

#include "passes/builtin/analysis/places.h"

namespace passdiff::passes::builtin {

// Gets each old instruction in turn. Returns whether it has replaced or dropped it.
using Edit = std::function<bool(ValueId id)>;

// Completes a rewrite of `function`: keeps what `edit` leaves, and then removes the dead derefs.
// So a pass builds a new chain for each access that it moves, and the old chains go by themselves.
void Sweep(Rewriter& rewriter, FunctionId function, const Edit& edit);
// The two halves of that, for a pass that walks the body itself.
void KeepInSweep(Rewriter& rewriter, ValueId id);
void FinishSweep(Rewriter& rewriter, FunctionId function);

// For passes that look at one instruction at a time.
using Filter = bool (*)(const Shader& shader, const Function& function, const Places& places,
                        ValueId id);
using Replacement = void (*)(Rewriter& rewriter, const Places& places, ValueId id);
bool AnyQualifies(const Shader& shader, Filter filter);
// Returns whether there were any.
bool ReplaceQualifying(Shader& shader, Filter filter, Replacement replace);

// Takes the same member, index or wildcard step from another parent. Both are the builder's.
ValueId RepeatStep(Builder& builder, ValueId parent, ValueId step);

// A constant, plus a value unless all of its terms were constant. Both have 32 bits.
struct Offset {
  uint32_t constant = 0;
  ValueId dynamic;

  // Adds `scale` times the index of an array step of the builder's function.
  void AddIndex(Builder& builder, ValueId step, uint32_t scale);
  ValueId Build(Builder& builder) const;
};

}  // namespace passdiff::passes::builtin
