// The preconditions on copies.

#include "passes/conditions.h"
#include "passes/mesa/preconditions.h"

namespace passdiff::passes::mesa {
namespace {

using enum Feature;
using ir::Function;
using ir::Mode;
using ir::Op;
using ir::Shader;
using ir::ValueId;

constexpr std::string_view kSplitCopies = "mesa:split_var_copies";
constexpr std::string_view kLowerCopies = "mesa:lower_var_copies";

}  // namespace

Precondition CopiesAreSplit(std::string_view source) {
  return {"copies are split",
          [](const Shader& shader, const Arguments&) { return !HasAggregateCopy(shader); },
          kSplitCopies, kAggregateCopies, source};
}

Precondition LocalCopiesAreSplit(std::string_view source) {
  return {"copies of locals are split",
          [](const Shader& shader, const Arguments&) {
            return !HasAggregateCopy(shader, Mode::kFunction);
          },
          kSplitCopies, kAggregateCopies, source};
}

Precondition CopiesAreSplitInModes(std::string_view source) {
  return {"copies in the modes are split",
          [](const Shader& shader, const Arguments& arguments) {
            return !HasAggregateCopy(shader, ModesIn(arguments));
          },
          kSplitCopies, kAggregateCopies, source};
}

Precondition PerMemberCopiesAreSplit() {
  return {"no per-member block is copied whole",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [&](const Function& function, ValueId id) {
              if (function[id].op != Op::kCopy) return false;
              return std::ranges::any_of(function.Operands(id), [&](const ir::Operand& side) {
                return IsPerMemberBlock(shader, function, side.value);
              });
            });
          },
          kSplitCopies, kAggregateCopies,
          "vk_nir.c and radv_shader.c call nir_split_var_copies just before it"};
}

Precondition NoWildcardOverComponents() {
  return {"no wildcard stands for the components of a vector",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [&](const Function& function, ValueId id) {
              return function[id].op == Op::kDerefWildcard &&
                     shader.types[DerefOf(function, id).type].is_leaf();
            });
          },
          {},
          {},
          "nir_builder.h: nir_build_deref_array_wildcard asserts it"};
}

Precondition NoCopies() {
  return {"there are no copies",
          [](const Shader& shader, const Arguments&) { return !HasOp(shader, Op::kCopy); },
          kLowerCopies,
          {kCopies, kAggregateCopies, kWildcards},
          "nir_lower_locals_to_regs.c: a copy is unreachable in lower_locals_to_regs_block"};
}

Precondition NoEntryPointCopies(std::string_view source) {
  return {"the entry point has no copies",
          [](const Shader& shader, const Arguments&) {
            return !HasOp(shader.functions[shader.entry], Op::kCopy);
          },
          kLowerCopies,
          {kCopies, kAggregateCopies, kWildcards},
          source};
}

}  // namespace passdiff::passes::mesa
