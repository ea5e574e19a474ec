#include "passes/mesa/postconditions.h"

#include "ir/deref.h"
#include "passes/conditions.h"
#include "passes/mesa/preconditions.h"
#include "passes/uniforms.h"

namespace passdiff::passes::mesa {
namespace {

using ir::Function;
using ir::Mode;
using ir::Op;
using ir::Shader;
using ir::ValueId;
using ir::Variable;

size_t CountSmallConstantLoads(const Shader& shader, uint32_t threshold) {
  return std::ranges::count_if(shader.functions[shader.entry].body, [&](const ir::Instruction& in) {
    return in.op == Op::kLoadConstant && in.range <= threshold;
  });
}

// Which variables something other than a load, store, copy or atomic may use.
ir::IdVector<ir::VariableId, bool> FindComplexUses(const Shader& shader) {
  ir::IdVector<ir::VariableId, bool> complex(shader.variables.size());
  for (const Function& function : shader.functions) {
    for (const ValueId id : function.body.ids()) {
      unsigned position = 0;
      for (const ir::Operand& operand : function.Operands(id)) {
        if (IsPlainDerefUse(function[id].op, position++)) continue;
        if (const ir::VariableId used = VariableOf(function, operand.value)) complex[used] = true;
      }
    }
  }
  return complex;
}

struct Indirects {
  unsigned lowerable = 0;
  unsigned others = 0;
};

// The loads and stores of variables through a dynamic index.
Indirects CountIndirects(const Shader& shader, ir::Modes modes, uint32_t max_len) {
  Indirects count;
  for (const Function& function : shader.functions) {
    for (const ValueId id : function.body.ids()) {
      if (function[id].op != Op::kLoad && function[id].op != Op::kStore) continue;
      ValueId deref = function.OperandValue(id, 0);
      const ir::VariableId variable = VariableOf(function, deref);
      if (!variable) continue;
      bool is_indirect = false;
      uint32_t choices = 1;
      for (; function[deref].op != Op::kDerefVar; deref = function.OperandValue(deref, 0)) {
        if (function[deref].op != Op::kDerefArray || DerefOf(function, deref, 1).op == Op::kConst) {
          continue;
        }
        is_indirect = true;
        choices *= shader.types[DerefOf(function, deref).type].length;
      }
      if (!is_indirect) continue;
      const ir::Decorations& decorations = shader.variables[variable].decorations;
      const bool is_chosen =
          modes.Has(decorations.mode) || decorations.qualifiers.Has(ir::Qualifier::kCompact);
      ++(is_chosen && choices <= max_len ? count.lowerable : count.others);
    }
  }
  return count;
}

template <Op kOp>
bool HasNo(const Shader& /*before*/, const Shader& after, const Arguments& /*arguments*/) {
  return !HasOp(after, kOp);
}

}  // namespace

Postcondition OnlyLargeConstantsMove() {
  return {"only variables above the threshold become constant data",
          [](const Shader& before, const Shader& after, const Arguments& arguments) {
            return CountSmallConstantLoads(after, arguments[0]) <=
                   CountSmallConstantLoads(before, arguments[0]);
          },
          "nir_opt_large_constants.c: the comment on nir_opt_large_constants"};
}

Postcondition NewUniformsAreHiddenConstants() {
  return {"a new uniform is hidden, read-only and initialised",
          [](const Shader& before, const Shader& after, const Arguments&) {
            return CountVisibleUniforms(after) == CountVisibleUniforms(before);
          },
          "nir_lower_const_arrays_to_uniforms.c: the file's comment, and how it declares them"};
}

Postcondition UniformsFitBudget() {
  return {"uniforms that fitted the budget still do",
          [](const Shader& before, const Shader& after, const Arguments& arguments) {
            return CountUniformComponents(after) <= arguments[0] ||
                   CountUniformComponents(before) > arguments[0];
          },
          "gl_nir_linker.c passes the driver's limit, MaxUniformComponents"};
}

Postcondition NoPerMemberBlockIsLeft() {
  return {"no per-member block is left",
          [](const Shader&, const Shader& after, const Arguments&) {
            return !HasPerMemberBlock(after, ir::kInterfaceModes);
          },
          "vk_nir.c relies on it before lowering I/O"};
}

Postcondition OtherModesAreKept(std::string_view source) {
  return {"variables of other modes are kept",
          [](const Shader& before, const Shader& after, const Arguments& arguments) {
            const auto digest = [&](const Shader& shader) {
              uint64_t sum = 0;
              for (const Variable& variable : shader.variables) {
                if (!ModesIn(arguments).Has(variable.mode()))
                  sum += shader.types[variable.type].hash;
              }
              return sum;
            };
            return digest(before) == digest(after);
          },
          source};
}

Postcondition NoPlainStructIsLeftInModes() {
  return {
      "no struct variable of the modes is left, unless its address escapes",
      [](const Shader& before, const Shader& after, const Arguments& arguments) {
        // The pass compares a global's mode with all the global modes at once.
        const ir::Modes globals = ModesIn(arguments) - Mode::kFunction;
        const ir::Modes modes = ModesIn(arguments) - (globals.size() > 1 ? globals : ir::Modes());
        const auto is_struct = [&](const Shader& shader, const Variable& variable) {
          return modes.Has(variable.mode()) &&
                 shader.types[shader.types.WithoutArrays(variable.type)].is_struct();
        };
        const size_t left = std::ranges::count_if(
            after.variables, [&](const Variable& variable) { return is_struct(after, variable); });
        if (left == 0) return true;
        const ir::IdVector<ir::VariableId, bool> complex = FindComplexUses(before);
        size_t excused = 0;
        for (const ir::VariableId id : before.variables.ids()) {
          if (complex[id] && is_struct(before, before.variables[id])) ++excused;
        }
        return left <= excused;
      },
      "nir_split_vars.c: the comment on nir_split_struct_vars"};
}

Postcondition NoPrivateHasOneUser() {
  return {"no private variable is left that only one function uses",
          [](const Shader&, const Shader& after, const Arguments&) {
            return SoleUsersOfPrivates(after).empty();
          },
          "nir_lower_global_vars_to_local.c: the file's comment"};
}

Postcondition NoInitializerIsLeftInModes() {
  return {"no temporary, output or system value of the modes has an initializer",
          [](const Shader&, const Shader& after, const Arguments& arguments) {
            const ir::Modes lowered = ir::kTemporaryModes | Mode::kOutput | Mode::kSystemValue;
            return !HasInitializer(after, ModesIn(arguments) & lowered);
          },
          "nir_lower_vars_to_ssa.c and nir_lower_io_vars_to_temporaries.c assert it"};
}

Postcondition NoLocalAccessIsLeft() {
  return {"no load or store of a local is left",
          [](const Shader&, const Shader& after, const Arguments&) {
            return !HasLoadOrStore(after, Mode::kFunction);
          },
          "brw_nir.c runs it last, for a back end that has no variables"};
}

Postcondition InterfaceIsOnlyCopied() {
  return {"inputs and outputs of the modes are not loaded or stored, only copied",
          [](const Shader&, const Shader& after, const Arguments& arguments) {
            return !AnyInstruction(after, [&](const Function& function, ValueId id) {
              if (function[id].op != Op::kLoad && function[id].op != Op::kStore) return false;
              const ir::VariableId variable = VariableOf(function, function.OperandValue(id, 0));
              return variable && ModesIn(arguments).Has(after.variables[variable].mode());
            }) || (after.stage != ir::Stage::kVertex && after.stage != ir::Stage::kFragment);
          },
          "nir_lower_io_vars_to_temporaries.c: the file's comment"};
}

Postcondition NoReturnIsLeft() {
  return {"no return is left", HasNo<Op::kReturn>,
          "nir_functions.c: nir_inline_function_impl asserts it"};
}

Postcondition NoCallIsLeft() {
  return {"no call is left", HasNo<Op::kCall>,
          "nir_functions.c: step 3 of the comment on nir_inline_functions"};
}

Postcondition NoContinueConstructIsLeft() {
  return {"no continue construct is left",
          [](const Shader&, const Shader& after, const Arguments& arguments) {
            return NoContinueConstructs({}).holds(after, arguments);
          },
          "nir_opt_dce.c and nir_lower_returns.c assert it"};
}

Postcondition NoAggregateCopyIsLeft() {
  return {
      "every copy is of a scalar or vector",
      [](const Shader&, const Shader& after, const Arguments&) { return !HasAggregateCopy(after); },
      "nir_split_var_copies.c: the file's comment"};
}

Postcondition NoCopyIsLeft() {
  return {"no copy is left", HasNo<Op::kCopy>,
          "nir_lower_var_copies.c: the comment on nir_lower_var_copies"};
}

Postcondition IndirectsAreLoweredUpToLimit() {
  return {"exactly the dynamic indices in the modes and up to max_len are lowered",
          [](const Shader& before, const Shader& after, const Arguments& arguments) {
            const Indirects left = CountIndirects(after, ModesIn(arguments), arguments[1]);
            return left.lowerable == 0 &&
                   left.others == CountIndirects(before, ModesIn(arguments), arguments[1]).others;
          },
          "brw_nir.c lowers the modes that its back end cannot index, and limits the others' size"};
}

}  // namespace passdiff::passes::mesa
