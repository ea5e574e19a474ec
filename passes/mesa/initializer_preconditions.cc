// The preconditions on initializers.

#include "ir/deref.h"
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
using ir::Variable;

constexpr Features kAnyInitializers = {kInitializers, kPointerInitializers};
constexpr std::string_view kLowerInitializers = "mesa:lower_variable_initializers";
constexpr std::string_view kLowerLocalInitializers =
    "mesa:lower_variable_initializers(modes=function)";

// Which variables something reads, or may read.
ir::IdVector<ir::VariableId, bool> FindReadVariables(const Shader& shader) {
  ir::IdVector<ir::VariableId, bool> read(shader.variables.size());
  for (const Function& function : shader.functions) {
    for (const ValueId id : function.body.ids()) {
      const Op op = function[id].op;
      if (IsDeref(op)) continue;
      const size_t written = op == Op::kStore || op == Op::kCopy ? 1 : 0;
      for (const ir::Operand& operand : function.Operands(id).subspan(written)) {
        if (const ir::VariableId variable = VariableOf(function, operand.value)) {
          read[variable] = true;
        }
      }
    }
  }
  return read;
}

}  // namespace

Precondition NoLocalInitializers(std::string_view source) {
  return {"no local has an initializer",
          [](const Shader& shader, const Arguments&) {
            return !HasInitializer(shader, Mode::kFunction);
          },
          kLowerLocalInitializers, kAnyInitializers, source};
}

Precondition NoEntryPointInitializers() {
  return {"no local of the entry point has an initializer",
          [](const Shader& shader, const Arguments&) {
            return NoVariable(shader, [&](const Variable& variable) {
              return variable.initializer && variable.function == shader.entry;
            });
          },
          kLowerLocalInitializers, kAnyInitializers,
          "radv_shader.c and gl_nir_linker.c lower initializers first; the pass sees only stores"};
}

Precondition NoCalleeInitializers() {
  return {"no local of a callee has an initializer",
          [](const Shader& shader, const Arguments&) {
            return NoVariable(shader, [&](const Variable& variable) {
              return variable.initializer && variable.function && variable.function != shader.entry;
            });
          },
          kLowerLocalInitializers, kAnyInitializers,
          "nir_functions.c: step 1 of the comment on nir_inline_functions"};
}

Precondition NoInitializersInModes(std::string_view source) {
  return {"no variable of the modes has an initializer",
          [](const Shader& shader, const Arguments& arguments) {
            return !HasInitializer(shader, ModesIn(arguments));
          },
          kLowerInitializers, kAnyInitializers, source};
}

Precondition OnlyNullInitializersInModes() {
  return {"the initializers of arrays in the modes are null",
          [](const Shader& shader, const Arguments& arguments) {
            return NoVariable(shader, [&](const Variable& variable) {
              const ir::Type& type = shader.types[variable.type];
              return variable.initializer.kind == ir::Initializer::Kind::kConstant &&
                     ModesIn(arguments).Has(variable.mode()) && !type.is_leaf() &&
                     !type.is_struct();
            });
          },
          kLowerInitializers, kInitializers,
          "nir_split_vars.c: shrink_vec_var_list asserts is_null_constant"};
}

Precondition NoPerMemberInitializers() {
  return {"no per-member block has an initializer",
          [](const Shader& shader, const Arguments&) {
            return NoVariable(shader, [](const Variable& variable) {
              return variable.initializer && !variable.members.empty();
            });
          },
          kLowerInitializers, kInitializers,
          "nir_split_per_member_structs.c: split_variable asserts it"};
}

Precondition NoOutputInitializersInModes() {
  return {"if outputs are among the modes, none has an initializer",
          [](const Shader& shader, const Arguments& arguments) {
            return !HasInitializer(shader, ModesIn(arguments) & Mode::kOutput);
          },
          "mesa:lower_variable_initializers(modes=output)", kInitializers,
          "vk_nir.c lowers initializers so that nir_remove_dead_variables sees their stores"};
}

Precondition PointerInitializersStayValid() {
  return {"a pointer initializer's holder is read, or is among the modes if its pointee is",
          [](const Shader& shader, const Arguments& arguments) {
            const ir::Modes modes = ModesIn(arguments);
            if (!HasPointee(shader, modes)) return true;
            const ir::IdVector<ir::VariableId, bool> read = FindReadVariables(shader);
            for (const ir::VariableId id : shader.variables.ids()) {
              const Variable& holder = shader.variables[id];
              const ir::VariableId pointee = holder.initializer.pointee;
              if (pointee && modes.Has(shader.variables[pointee].mode()) &&
                  !modes.Has(holder.mode()) && !read[id]) {
                return false;
              }
            }
            return true;
          },
          kLowerInitializers, kPointerInitializers,
          "nir_remove_dead_variables.c: add_var_use_deref follows only live holders"};
}

Precondition NoPointeesInModes() {
  return {"no pointer initializer names a variable of the modes",
          [](const Shader& shader, const Arguments& arguments) {
            return !HasPointee(shader, ModesIn(arguments));
          },
          kLowerInitializers, kPointerInitializers,
          "vk_nir.c lowers them first; nir_deref_instr_has_complex_use sees only instructions"};
}

}  // namespace passdiff::passes::mesa
