#include "passes/builtin/analysis/aliasing.h"

namespace passdiff::passes::builtin {
namespace {

// Two bindings can have one buffer behind them, and shared blocks all overlap.
bool MayShareMemory(const Variable& variable) {
  return variable.mode() == Mode::kBuffer || variable.mode() == Mode::kGlobal ||
         variable.decorations.qualifiers.Has(ir::Qualifier::kAliased);
}

}  // namespace

bool MayOverlapAskew(const Shader& shader, const Function& function, const Places& places,
                     ValueId a, ValueId b) {
  if (!function[a].modes.HasAny(function[b].modes)) return false;
  const Place& first = places[a];
  const Place& second = places[b];
  if (!first.variable || !second.variable) return true;
  if (first.variable != second.variable) {
    return MayShareMemory(shader.variables[first.variable]) &&
           MayShareMemory(shader.variables[second.variable]);
  }
  // Two parts of one type are the same or apart. Wildcards can cross, as a row and a column do.
  return first.reinterpreted || second.reinterpreted || first.wildcard ||
         MayShareMemory(shader.variables[first.variable]);
}

bool IsOrderObservable(const Shader& shader, const Function& function, const Places& places,
                       ValueId copy) {
  const ValueId destination = function.OperandValue(copy, 0);
  if (function[copy].access.Has(ir::Access::kVolatile) &&
      function[destination].modes.HasAny(ir::kCoherentModes)) {
    return true;
  }
  return MayOverlapAskew(shader, function, places, destination, function.OperandValue(copy, 1));
}

}  // namespace passdiff::passes::builtin
