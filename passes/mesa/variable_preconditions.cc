// The preconditions on how variables are declared and reached.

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

constexpr std::string_view kInline =
    "mesa:inline_functions,mesa:opt_deref,mesa:remove_non_entrypoints";

// Whether another function may reach a variable of these modes through a pointer.
bool SharesPointers(const Shader& shader, ir::Modes modes) {
  if (!HasOp(shader, Op::kCall)) return false;
  const auto escapes = [&](const Function& function) { return LetsPointerEscape(function, modes); };
  return std::ranges::any_of(shader.functions, escapes) || HasPointee(shader, modes);
}

bool EachPrivateHasManyUsersOrOneRun(const Shader& shader) {
  if (shader.functions.size() == 1) return true;
  const ir::IdVector<ir::FunctionId, bool> repeated = FindRepeatedFunctions(shader);
  return std::ranges::none_of(SoleUsersOfPrivates(shader),
                              [&](ir::FunctionId user) { return repeated[user]; });
}

// Whether a cast turns a plain value into a pointer that is to a private variable and to no local.
bool CastsValueToPrivate(const Function& function, ValueId id) {
  const ir::Instruction& in = function[id];
  return in.op == Op::kDerefCast && in.modes.Has(Mode::kPrivate) &&
         !in.modes.Has(Mode::kFunction) && !IsDeref(DerefOf(function, id).op);
}

// Whether it is a load or store of a local that a register cannot stand for, or another access.
bool MisusesLocal(const Shader& shader, const Function& function, ValueId id) {
  const Op op = function[id].op;
  if (IsDeref(op) || op == Op::kCopy) return false;
  unsigned position = 0;
  for (const ir::Operand& operand : function.Operands(id)) {
    const bool is_address = position++ == 0 && (op == Op::kLoad || op == Op::kStore);
    ValueId deref = operand.value;
    if (!IsDeref(function[deref].op) || !function[deref].modes.Has(Mode::kFunction)) continue;
    if (!is_address) return true;
    for (; function[deref].op != Op::kDerefVar; deref = function.OperandValue(deref, 0)) {
      const Op step = function[deref].op;
      if (step != Op::kDerefArray && step != Op::kDerefStruct) return true;
      if (shader.types[DerefOf(function, deref).type].is_leaf()) return true;
    }
  }
  return false;
}

}  // namespace

Precondition NoAliasedSharedInModes() {
  return {"if shared is among the modes, shared variables do not overlap",
          [](const Shader& shader, const Arguments& arguments) {
            return !ModesIn(arguments).Has(Mode::kShared) ||
                   NoVariable(shader, [](const Variable& variable) {
                     return variable.decorations.qualifiers.Has(ir::Qualifier::kAliased);
                   });
          },
          {},
          kAliasedBuffers,
          "nir_split_vars.c: init_field_for_type gives each member memory of its own"};
}

Precondition AliasedSharedAreBlocks() {
  return {"shared variables that overlap are blocks",
          [](const Shader& shader, const Arguments&) {
            return NoVariable(shader, [&](const Variable& variable) {
              return variable.mode() == Mode::kShared && !shader.types[variable.type].is_block &&
                     variable.decorations.qualifiers.Has(ir::Qualifier::kAliased);
            });
          },
          {},
          {},
          "vtn_variables.c sets aliased_shared_memory on interface types alone"};
}

Precondition NoGenericLocals() {
  return {"no generic pointer may be to a local",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [](const Function& function, ValueId id) {
              const ir::Instruction& in = function[id];
              return IsDeref(in.op) && in.modes.Has(Mode::kFunction) && in.modes.size() > 1;
            });
          },
          "mesa:opt_deref",
          {},
          "nir.h: nir_deref_mode_is and nir_deref_mode_is_one_of, which it calls, assert one mode"};
}

Precondition PrivateUsersRunOnce() {
  return {"a private variable's only user runs at most once",
          [](const Shader& shader, const Arguments&) {
            return EachPrivateHasManyUsersOrOneRun(shader);
          },
          kInline, kCalls, "radv_shader.c and gl_nir_linker.c inline all functions first"};
}

Precondition PrivatePointersAreDerefs() {
  return {"private variables are reached only through derefs of them",
          [](const Shader& shader, const Arguments&) {
            return !SharesPointers(shader, Mode::kPrivate) && !HasPointee(shader, Mode::kPrivate) &&
                   !AnyInstruction(shader, CastsValueToPrivate);
          },
          "mesa:lower_variable_initializers,mesa:inline_functions,mesa:opt_deref,"
          "mesa:remove_non_entrypoints",
          {kCalls, kEscapes, kPointerInitializers},
          "nir_deref.c: nir_fixup_deref_modes follows only derefs; drivers inline first"};
}

Precondition NoPrivateIsToldFromLocal() {
  return {"no mode_is tells a private variable from a local",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [](const Function& function, ValueId id) {
              return function[id].op == Op::kModeIs &&
                     (function[id].modes.Has(Mode::kFunction) ||
                      function[id].modes.Has(Mode::kPrivate)) &&
                     DerefOf(function, id).modes.Has(Mode::kPrivate);
            });
          },
          "mesa:opt_deref",
          {},
          "nir_lower_explicit_io.c: build_runtime_addr_mode_check gives both one answer"};
}

Precondition NoLocalPassedToCalls() {
  return {"no pointer to a local can reach another function",
          [](const Shader& shader, const Arguments&) {
            return !SharesPointers(shader, Mode::kFunction);
          },
          kInline, kCalls, "radv_shader.c and gl_nir_linker.c inline all functions first"};
}

Precondition NoLocalPtrAsArray() {
  return {"each pointer-as-array lies below a cast, and not in a local",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [](const Function& function, ValueId id) {
              return function[id].op == Op::kDerefPtrAsArray &&
                     (function[id].modes.Has(Mode::kFunction) ||
                      function[RootOf(function, id)].op == Op::kDerefVar);
            });
          },
          "mesa:opt_deref", kPtrAsArray,
          "nir_opt_find_array_copies.c: it is unreachable in node_for_deref"};
}

Precondition LocalsAreOnlyLoadedAndStored() {
  return {"locals are only loaded and stored, as whole vectors, through elements and members",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [&](const Function& function, ValueId id) {
              return MisusesLocal(shader, function, id);
            });
          },
          kInline,
          {kCalls, kCasts, kPtrAsArray, kEscapes, kMemcpy, kAtomics, kComponentDerefs,
           kPointerInitializers},
          "nir_lower_locals_to_regs.c: hash_deref knows no other deref, and the pass no other use"};
}

Precondition BoolsFitRegisters() {
  return {"with 32-bit bools, no local bool is accessed",
          [](const Shader& shader, const Arguments& arguments) {
            return arguments[0] == 0 ||
                   !AnyInstruction(shader, [&](const Function& function, ValueId id) {
                     const ir::Instruction& in = function[id];
                     return IsDeref(in.op) && in.modes.Has(Mode::kFunction) &&
                            shader.types[in.type].is_leaf() &&
                            shader.types[in.type].scalar == ir::Scalar::kBool;
                   });
          },
          {},
          kBools,
          "brw_nir.c passes 32 only after nir_lower_bool_to_int32"};
}

Precondition LocalBoolsHaveOneBit() {
  return {"local bools are loaded and stored as one bit",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [&](const Function& function, ValueId id) {
              const Op op = function[id].op;
              if (op != Op::kLoad && op != Op::kStore) return false;
              const ir::Instruction& deref = DerefOf(function, id);
              const ValueId value = op == Op::kLoad ? id : function.OperandValue(id, 1);
              return deref.modes.Has(Mode::kFunction) && function[value].shape.bits != 1 &&
                     shader.types[deref.type].scalar == ir::Scalar::kBool;
            });
          },
          {},
          {},
          "brw_nir.c calls nir_lower_bool_to_int32 long after it"};
}

Precondition NoPointerToPerMemberBlock() {
  return {"a per-member block is neither cast nor passed on as a pointer",
          [](const Shader& shader, const Arguments&) {
            return !AnyInstruction(shader, [&](const Function& function, ValueId id) {
              const Op op = function[id].op;
              if (op == Op::kDerefArray || op == Op::kDerefWildcard || op == Op::kDerefStruct ||
                  op == Op::kCopy) {
                return false;
              }
              return std::ranges::any_of(function.Operands(id), [&](const ir::Operand& operand) {
                return IsPerMemberBlock(shader, function, operand.value);
              });
            });
          },
          kInline,
          {},
          "vk_nir.c inlines all functions and calls nir_opt_deref before it"};
}

Precondition NoPerMemberBlocksInModes() {
  return {"no variable of the modes is a per-member block",
          [](const Shader& shader, const Arguments& arguments) {
            return !HasPerMemberBlock(shader, ModesIn(arguments));
          },
          "mesa:split_per_member_structs", kPerMemberBlocks,
          "vk_nir.c splits them before any lowering of I/O to temporaries, and says so"};
}

Precondition InterfaceStaysInEntryPoint() {
  return {"no callee halts, interpolates, or can get a pointer to an input or output",
          [](const Shader& shader, const Arguments& arguments) {
            const ir::Modes modes = ModesIn(arguments);
            if (modes.Has(Mode::kOutput) && HelperHasOp(shader, Op::kHalt)) return false;
            for (const Op op : {Op::kInterpAtCentroid, Op::kInterpAtSample, Op::kInterpAtOffset,
                                Op::kInterpAtVertex}) {
              if (modes.Has(Mode::kInput) && HelperHasOp(shader, op)) return false;
            }
            return !SharesPointers(shader, modes);
          },
          kInline, kCalls,
          "nir_lower_io_vars_to_temporaries.c changes only the entry point; radv_shader.c inlines"};
}

}  // namespace passdiff::passes::mesa
