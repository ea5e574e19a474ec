// The rows of the passes that move, split, lower or remove variables.

#include <vector>

#include "passes/conditions.h"
#include "passes/mesa/call.h"
#include "passes/mesa/parameters.h"
#include "passes/mesa/pass_rows.h"
#include "passes/mesa/postconditions.h"
#include "passes/mesa/preconditions.h"

namespace passdiff::passes::mesa {
namespace {

using enum Feature;
using ir::kTemporaryModes;
using ir::Mode;

constexpr ir::Modes kLocalOrShared = {Mode::kFunction, Mode::kShared};
constexpr ir::Modes kInOut = {Mode::kInput, Mode::kOutput};

// Constant promotion.

Pass OptLargeConstants() {
  return {
      .name = "mesa:opt_large_constants",
      .summary = "Moves constant tables to constant data, or packs them into immediates",
      .parameters = {Threshold({16, 0, 32}),
                     Choice("layout", "How constant data is laid out", "natural", "vec4"),
                     Number("support_16bit_alu", "The compiler option of that name", 1, {0, 1})},
      .preconditions = {NoEntryPointInitializers(),
                        NoEntryPointCopies("nir_opt_large_constants.c asserts it"),
                        NoGenericLocals(), LocalBoolsHaveOneBit()},
      .postconditions = {OnlyLargeConstantsMove()},
      .needs = kTables,
      .likes = {kDynamicIndices, kMaskedStores, kStructs, kMatrices, kBools, kSmallBits, kWideBits,
                kOutOfBounds, kConstantData, kCasts, kIfs},
      .files = {"src/compiler/nir/nir_opt_large_constants.c", "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(nir_opt_large_constants(shader, layout, threshold))};
}

Pass LowerConstArraysToUniforms() {
  return {
      .name = "mesa:lower_const_arrays_to_uniforms",
      .summary = "Turns constant arrays into hidden uniforms",
      .parameters = {Number("max", "The budget of uniform components", 1 << 16, {4096, 64, 16})},
      .preconditions = {NoEntryPointInitializers(),
                        NoEntryPointCopies("nir_lower_const_arrays_to_uniforms.c asserts it")},
      .postconditions = {NewUniformsAreHiddenConstants(), UniformsFitBudget()},
      .needs = kTables,
      .likes = {kDynamicIndices, kMaskedStores, kMatrices, kWideBits, kOutOfBounds, kIfs},
      .files = {"src/compiler/nir/nir_lower_const_arrays_to_uniforms.c",
                "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(nir_lower_const_arrays_to_uniforms(shader, max))};
}

// Splitting.

Pass SplitPerMemberStructs() {
  return {
      .name = "mesa:split_per_member_structs",
      .summary = "Splits interface blocks into a variable for each member",
      .preconditions = {NoPerMemberInitializers(), PerMemberCopiesAreSplit(),
                        NoPointerToPerMemberBlock()},
      .postconditions = {NoPerMemberBlockIsLeft()},
      .needs = {kGraphics, kPerMemberBlocks},
      .likes = {kStructs, kDynamicIndices, kCopies, kWildcards},
      .files = {"src/compiler/nir/nir_split_per_member_structs.c", "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(nir_split_per_member_structs(shader))};
}

Pass SplitStructVars() {
  return {.name = "mesa:split_struct_vars",
          .summary = "Splits structs into a variable for each member",
          .parameters = {Modes(kTemporaryModes | Mode::kShared,
                               {kTemporaryModes, Mode::kFunction, Mode::kPrivate, kLocalOrShared})},
          .preconditions = {CopiesAreSplitInModes(
                                "brw_nir.c calls nir_split_var_copies just before it"),
                            NoPointeesInModes(), NoAliasedSharedInModes()},
          .postconditions = {NoPlainStructIsLeftInModes(),
                             OtherModesAreKept("brw_nir.c splits only locals")},
          .keeps_shared = false,
          .repeated_by = "ir3_nir.c: ir3_optimize_loop",
          .needs = kStructs,
          .likes = {kInitializers, kPrivates, kCopies, kWildcards, kDynamicIndices, kMatrices,
                    kDeadCode},
          .files = {"src/compiler/nir/nir_split_vars.c", "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_split_struct_vars(shader, modes))};
}

Pass SplitArrayVars() {
  return {
      .name = "mesa:split_array_vars",
      .summary = "Splits the levels of arrays that have no dynamic index",
      .parameters = {Modes(kTemporaryModes, {kTemporaryModes, Mode::kFunction, Mode::kPrivate})},
      .preconditions =
          {NoInitializersInModes("radv_shader.c lowers them first; the new variables get none"),
           NoPointeesInModes(),
           CopiesAreSplitInModes("nir_split_vars.c: mark_array_deref_used expects whole paths"),
           NoWildcardOverComponents()},
      .postconditions = {OtherModesAreKept("brw_nir.c splits only locals")},
      .repeated_by = kLavapipeLoop,
      .likes = {kVectorArrays, kCopies, kWildcards, kDynamicIndices, kMatrices, kComponentDerefs,
                kExplicitLayout, kOutOfBounds, kPrivates, kDeadCode},
      .files = {"src/compiler/nir/nir_split_vars.c", "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(nir_split_array_vars(shader, modes))};
}

Pass ShrinkVecArrayVars() {
  return {.name = "mesa:shrink_vec_array_vars",
          .summary = "Drops the unused components and elements of arrays of vectors",
          .parameters = {Modes(
              kShrinksSharedVariables ? kTemporaryModes | Mode::kShared : kTemporaryModes,
              {kAllModes, kLocalOrShared, Mode::kFunction})},
          .preconditions = {OnlyNullInitializersInModes(), NoPointeesInModes(),
                            CopiesAreSplitInModes(
                                "nir_split_vars.c: mark_deref_used expects whole paths")},
          .postconditions = {OtherModesAreKept(
              "radv_shader.c shrinks only locals and shared variables")},
          .keeps_shared = false,
          .repeated_by = kLavapipeLoop,
          .needs = kVectorArrays,
          .likes = {kMaskedStores, kCopies, kWildcards, kDynamicIndices, kMatrices,
                    kComponentDerefs, kShared, kPrivates, kAtomics},
          .files = {"src/compiler/nir/nir_split_vars.c", "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_shrink_vec_array_vars(shader, modes))};
}

// Lowering of variables.

Pass LowerGlobalVarsToLocal() {
  return {.name = "mesa:lower_global_vars_to_local",
          .summary = "Makes a private variable local to its only user",
          .preconditions = {PrivateUsersRunOnce(), PrivatePointersAreDerefs(),
                            NoPrivateIsToldFromLocal()},
          .postconditions = {NoPrivateHasOneUser()},
          .needs = kPrivates,
          .likes = {kCalls, kCasts, kInitializers},
          .files = {"src/compiler/nir/nir_lower_global_vars_to_local.c",
                    "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_lower_global_vars_to_local(shader))};
}

Pass LowerVariableInitializers() {
  return {.name = "mesa:lower_variable_initializers",
          .summary = "Turns initializers into stores",
          .parameters = {Modes(
              kAllModes, {kAllModes, Mode::kFunction, Mode::kOutput, kAllModes - Mode::kFunction})},
          .postconditions = {NoInitializerIsLeftInModes()},
          .repeated_by = "poly_nir_lower_gs.c: poly_nir_lower_gs",
          .needs = kInitializers,
          .likes = {kPrivates, kPointerInitializers, kCalls, kStructs, kMatrices},
          .files = {"src/compiler/nir/nir_lower_variable_initializers.c"},
          PASSDIFF_MESA_CALL(nir_lower_variable_initializers(shader, modes))};
}

Pass LowerVarsToSsa() {
  return {
      .name = "mesa:lower_vars_to_ssa",
      .summary = "Turns locals into SSA values",
      .preconditions =
          {NoLocalInitializers("nir_lower_vars_to_ssa.c: nir_lower_vars_to_ssa_impl asserts it"),
           LocalCopiesAreSplit(
               "nir_lower_vars_to_ssa.c: foreach_deref_node_match takes only whole paths")},
      .repeated_by = kLavapipeLoop,
      .likes = {kIfs, kLoops, kStructs, kMaskedStores, kComponentDerefs, kCopies, kWildcards,
                kDynamicIndices, kWideVectors, kOutOfBounds},
      .files = {"src/compiler/nir/nir_lower_vars_to_ssa.c", "src/compiler/nir/nir_phi_builder.c",
                "src/compiler/nir/nir_lower_var_copies.c", "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(nir_lower_vars_to_ssa(shader))};
}

Pass LowerLocalsToRegs() {
  return {.name = "mesa:lower_locals_to_regs",
          .summary = "Turns locals into registers",
          .parameters = {Choice("bool_bits", "The width of a register for a bool", "1", "32")},
          .preconditions = {NoLocalInitializers(
                                "nir_lower_locals_to_regs.c: get_reg_for_deref asserts it"),
                            NoCopies(), LocalsAreOnlyLoadedAndStored(), BoolsFitRegisters()},
          .postconditions = {NoLocalAccessIsLeft()},
          .likes = {kDynamicIndices, kStructs, kMatrices, kMaskedStores, kOutOfBounds},
          .files = {"src/compiler/nir/nir_lower_locals_to_regs.c"},
          PASSDIFF_MESA_CALL(nir_lower_locals_to_regs(shader, bool_bits))};
}

Pass LowerIoVarsToTemporaries() {
  return {
      .name = "mesa:lower_io_vars_to_temporaries",
      .summary = "Shadows inputs and outputs with private variables",
      .parameters = {Modes(kInOut, {kInOut, Mode::kOutput, Mode::kInput})},
      .preconditions = {NoInitializersInModes(
                            "nir_lower_io_vars_to_temporaries.c: create_shadow_temp asserts it"),
                        NoPerMemberBlocksInModes(), InterfaceStaysInEntryPoint()},
      .postconditions = {InterfaceIsOnlyCopied()},
      .needs = kGraphics,
      .likes = {kInterpolation, kFramebufferFetch, kDynamicIndices, kEarlyReturns, kHalts, kIfs,
                kStructs},
      .files = {"src/compiler/nir/nir_lower_io_vars_to_temporaries.c",
                "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(
          nir_lower_io_vars_to_temporaries(shader, nir_shader_get_entrypoint(shader), modes))};
}

Pass LowerIndirectDerefsToIfElseTrees() {
  return {.name = "mesa:lower_indirect_derefs_to_if_else_trees",
          .summary = "Turns dynamic indices into branches over constant ones",
          .parameters = {Modes(kTemporaryModes | ir::kInterfaceModes | Mode::kUniform,
                               {kAllModes, Mode::kFunction, kInOut}),
                         Number("max_len", "The most choices that one access may have", UINT32_MAX,
                                {UINT32_MAX, 16, 4})},
          .postconditions = {IndirectsAreLoweredUpToLimit()},
          .needs = kDynamicIndices,
          .likes = {kMaskedStores, kStructs, kMatrices, kComponentDerefs, kInterpolation},
          .files = {"src/compiler/nir/nir_lower_indirect_derefs_to_if_else_trees.c",
                    "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_lower_indirect_derefs_to_if_else_trees(shader, modes, max_len))};
}

Pass LowerVarsToScratch() {
  return {
      .name = "mesa:lower_vars_to_scratch",
      .summary = "Moves large locals with dynamic indices to scratch memory",
      .parameters = {Threshold({0, 16, 256}),
                     Choice("layout", "How a variable is measured", "natural", "vec4"),
                     Choice("scratch_layout", "How scratch memory is laid out", "natural", "vec4")},
      .preconditions = {NoLocalInitializers(
                            "radv_shader.c lowers them first; the pass sees only loads and stores"),
                        NoGenericLocals()},
      .needs = kDynamicIndices,
      .likes = {kStructs, kMatrices, kBools, kSmallBits, kWideBits, kMaskedStores, kDeadCode},
      .files = {"src/compiler/nir/nir_lower_scratch.c", "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(nir_lower_vars_to_scratch(shader, threshold, layout, scratch_layout))};
}

Pass RemoveDeadVariables() {
  return {
      .name = "mesa:remove_dead_variables",
      .summary = "Removes unused variables, and the stores to those that nothing reads",
      .parameters = {Modes(kAllModes,
                           {kTemporaryModes, kAllModes, kLocalOrShared | kInOut, Mode::kFunction})},
      .preconditions = {NoOutputInitializersInModes(), PointerInitializersStayValid(),
                        AliasedSharedAreBlocks()},
      .postconditions = {OtherModesAreKept(
          "spirv_to_nir.c leaves out the modes whose variables must stay")},
      .keeps_shared = false,
      .repeated_by = kGlLoop,
      .needs = kDeadCode,
      .likes = {kPrivates, kShared, kCopies, kPointerInitializers, kCasts, kCalls, kAliasedBuffers},
      .files = {"src/compiler/nir/nir_remove_dead_variables.c"},
      PASSDIFF_MESA_CALL(nir_remove_dead_variables(shader, modes, NULL))};
}

}  // namespace

std::vector<Pass> VariablePasses() {
  return {OptLargeConstants(),        LowerConstArraysToUniforms(),
          SplitPerMemberStructs(),    SplitStructVars(),
          SplitArrayVars(),           ShrinkVecArrayVars(),
          LowerGlobalVarsToLocal(),   LowerVariableInitializers(),
          LowerVarsToSsa(),           LowerLocalsToRegs(),
          LowerIoVarsToTemporaries(), LowerIndirectDerefsToIfElseTrees(),
          LowerVarsToScratch(),       RemoveDeadVariables()};
}

}  // namespace passdiff::passes::mesa
