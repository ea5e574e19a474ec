// Turns each copy into a load and a store for each scalar or vector, in the order of the copy.
//
//   copy a[*].x, b[*]             =>        store a[0].x, load b[0]
//                                           store a[1].x, load b[1]
#include "passes/builtin/analysis/usage.h"
#include "passes/builtin/edit/copies.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

bool Qualifies(const Shader& shader, const Function& function, const Places& places, ValueId id) {
  return function[id].op == Op::kCopy && !IsHugeCopy(shader, function, places, id);
}

}  // namespace

bool CanLowerVarCopies(const Shader& shader) { return AnyQualifies(shader, Qualifies); }

bool LowerVarCopies(Shader& shader) { return ReplaceQualifying(shader, Qualifies, LowerCopy); }

}  // namespace passdiff::passes::builtin
