// Removes the variables that nothing uses, and the temporaries that nothing live reads, with the
// writes to them.
//
//   local u32 a, b, c                       local u32 c
//   store a, v
//   copy b, a                     =>
//   w = load c                              w = load c
//
// An output or shared variable that starts with a value stays, since others can see that value.
#include <algorithm>
#include <utility>
#include <vector>

#include "ir/edit.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

bool StartsObservable(const Variable& variable) {
  if (variable.mode() != Mode::kOutput && variable.mode() != Mode::kShared) return false;
  return variable.initializer || IsFetched(variable);
}

// The temporary that an instruction writes, if that is all it does.
VariableId WrittenTemporary(const Shader& shader, const Function& function, const Places& places,
                            ValueId id) {
  const Instruction& in = function[id];
  if (in.op != Op::kStore && in.op != Op::kCopy && in.op != Op::kMemcpy) return {};
  if (in.source_access.Has(ir::Access::kVolatile)) return {};
  const VariableId variable = places[function.OperandValue(id, 0)].variable;
  const bool is_temporary = variable && ir::kTemporaryModes.Has(shader.variables[variable].mode());
  return is_temporary ? variable : VariableId();
}

class Liveness {
 public:
  Liveness(const Shader& shader, Modes modes) : dead_(shader.variables.size(), true) {
    for (const VariableId id : dead_.ids()) {
      const Variable& variable = shader.variables[id];
      if (!modes.Has(variable.mode()) || StartsObservable(variable)) Need({}, id);
      Need(id, variable.initializer.pointee);
    }
    for (const Function& function : shader.functions) AddUses(shader, function);
    Propagate();
  }

  const IdVector<VariableId, bool>& dead() const { return dead_; }

 private:
  // `needed` is live if `holder` is. No holder stands for the outside world.
  void Need(VariableId holder, VariableId needed) {
    if (needed) needs_.emplace_back(holder, needed);
  }

  void AddUses(const Shader& shader, const Function& function) {
    const Places places = FindPlaces(shader, function);
    for (const ValueId id : function.body.ids()) {
      const bool is_deref = IsDeref(function[id].op);
      if (is_deref && !places[id].live) continue;
      const VariableId holder = WrittenTemporary(shader, function, places, id);
      // A deref only passes its parent on.
      for (unsigned i = is_deref ? 1 : 0; i < function[id].operand_count; ++i) {
        Need(holder, places[function.OperandValue(id, i)].variable);
      }
    }
  }

  void Propagate() {
    std::ranges::sort(needs_);
    for (std::vector<VariableId> pending(1); !pending.empty();) {
      const VariableId holder = pending.back();
      pending.pop_back();
      for (const Edge& edge : std::ranges::equal_range(needs_, holder, {}, &Edge::first)) {
        if (!dead_[edge.second]) continue;
        dead_[edge.second] = false;
        pending.push_back(edge.second);
      }
    }
  }

  using Edge = std::pair<VariableId, VariableId>;
  std::vector<Edge> needs_;
  IdVector<VariableId, bool> dead_;
};

bool RemoveOnce(Shader& shader, Modes modes) {
  const Liveness liveness(shader, modes);
  if (!AnyOf(liveness.dead())) return false;

  for (const FunctionId function : shader.functions.ids()) {
    const Places places = FindPlaces(shader, shader.functions[function]);
    Rewriter rewriter(shader, function);
    Sweep(rewriter, function, [&](ValueId id) {
      const VariableId written = WrittenTemporary(shader, rewriter.old(), places, id);
      return written && liveness.dead()[written];
    });
  }
  ir::EraseVariables(shader, liveness.dead());
  return true;
}

}  // namespace

bool CanRemoveDeadVariables(const Shader& shader, Modes modes) {
  return AnyOf(Liveness(shader, modes).dead());
}

bool RemoveDeadVariables(Shader& shader, Modes modes) {
  // A write that goes can take the last use of another variable with it, if that was in an index.
  bool progress = false;
  while (RemoveOnce(shader, modes)) progress = true;
  return progress;
}

}  // namespace passdiff::passes::builtin
