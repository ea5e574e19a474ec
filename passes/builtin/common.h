// The vocabulary of every built-in pass and analysis.
#pragma once

#include <algorithm>

#include "ir/rewriter.h"
#include "ir/shader.h"

namespace passdiff::passes::builtin {

using ir::BlockId;
using ir::Builder;
using ir::Function;
using ir::FunctionId;
using ir::IdVector;
using ir::Instruction;
using ir::Mode;
using ir::Modes;
using ir::Op;
using ir::Rewriter;
using ir::Shader;
using ir::TypeId;
using ir::ValueId;
using ir::Variable;
using ir::VariableId;

// Whether any of a pass's choices, such as one a variable, tests as true.
template <typename Range>
bool AnyOf(const Range& choices) {
  return std::any_of(choices.begin(), choices.end(),
                     [](const auto& choice) { return static_cast<bool>(choice); });
}

inline bool IsInterpolation(Op op) {
  return op >= Op::kInterpAtCentroid && op <= Op::kInterpAtVertex;
}

// Whether the variable's own decorations, or those of a member, meet the predicate.
inline bool AnyDecorations(const Variable& variable, bool (*predicate)(const ir::Decorations&)) {
  return predicate(variable.decorations) ||
         std::any_of(variable.members.begin(), variable.members.end(), predicate);
}

// Whether some of an output starts as the framebuffer's value.
inline bool IsFetched(const Variable& variable) {
  return AnyDecorations(variable, [](const ir::Decorations& decorations) {
    return decorations.qualifiers.Has(ir::Qualifier::kFramebufferFetch);
  });
}

}  // namespace passdiff::passes::builtin
