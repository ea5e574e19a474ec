// The preconditions on calls and control flow.

#include "passes/conditions.h"
#include "passes/mesa/preconditions.h"
#include "passes/mesa/version.h"

namespace passdiff::passes::mesa {

using enum Feature;
using ir::Function;
using ir::Op;
using ir::Shader;
using ir::ValueId;

Precondition NoContinueConstructs(std::string_view source) {
  return {"no loop has a continue construct",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [](const Function& function, ValueId id) {
              const Op op = function[id].op;
              return op == Op::kContinuing || (kContinueNeedsConstruct && op == Op::kContinue);
            });
          },
          "mesa:lower_continue_constructs", kContinues, source};
}

Precondition NoCalls() {
  return {"the entry point has no calls",
          [](const Shader& shader, const Arguments&) {
            return !HasOp(shader.functions[shader.entry], Op::kCall);
          },
          "mesa:inline_functions",
          {},
          "nir_functions.c: step 5 of the comment on nir_inline_functions"};
}

Precondition NoCalleeReturns() {
  return {"no callee has a return",
          [](const Shader& shader, const Arguments&) { return !HelperHasOp(shader, Op::kReturn); },
          "mesa:lower_returns", kEarlyReturns,
          "nir_functions.c: nir_inline_function_impl asserts it"};
}

Precondition NoCalleeRegisters() {
  return {"no callee has registers",
          [](const Shader& shader, const Arguments&) { return !HelperHasOp(shader, Op::kDeclReg); },
          {},
          {},
          "nir_validate.c demands that a register is declared in the first block"};
}

}  // namespace passdiff::passes::mesa
