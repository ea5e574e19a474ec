// Turns each copy of an aggregate into copies of scalars and vectors, with wildcards for arrays.
//
//   copy a, b                     =>        copy a.count, b.count
//                                           copy a.items[*], b.items[*]
#include "passes/builtin/analysis/usage.h"
#include "passes/builtin/edit/copies.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

bool Qualifies(const Shader& shader, const Function& function, const Places& places, ValueId id) {
  return function[id].op == Op::kCopy &&
         !shader.types[function[function.OperandValue(id, 0)].type].is_leaf() &&
         !IsHugeCopy(shader, function, places, id);
}

void Split(Rewriter& rewriter, const Places& places, ValueId id) {
  const Instruction& copy = rewriter.old()[id];
  SplitCopy(
      rewriter, places, id, [](VariableId, unsigned, TypeId) { return Descent::kWildcard; },
      [&](ValueId destination, ValueId source) {
        rewriter.Copy(destination, source, copy.access, copy.source_access);
      });
}

}  // namespace

bool CanSplitVarCopies(const Shader& shader) { return AnyQualifies(shader, Qualifies); }

bool SplitVarCopies(Shader& shader) { return ReplaceQualifying(shader, Qualifies, Split); }

}  // namespace passdiff::passes::builtin
