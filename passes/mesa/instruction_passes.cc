// The rows of the passes that work on control flow, derefs, accesses and arithmetic.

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

// Functions and control flow.

Pass LowerContinueConstructs() {
  return {
      .name = "mesa:lower_continue_constructs",
      .summary = "Inlines the continuing part of each loop",
      .postconditions = {NoContinueConstructIsLeft()},
      .needs = {kLoops, kContinues},
      .likes = {kIfs, kEarlyReturns, kArithmetic},
      .files = {"src/compiler/nir/nir_lower_continue_constructs.c", "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(nir_lower_continue_constructs(shader))};
}

Pass LowerReturns() {
  return {.name = "mesa:lower_returns",
          .summary = "Turns returns into branches",
          .preconditions = {NoContinueConstructs("nir_lower_returns.c asserts it for each loop")},
          .postconditions = {NoReturnIsLeft()},
          .needs = kEarlyReturns,
          .likes = {kIfs, kLoops, kCalls, kHalts},
          .files = {"src/compiler/nir/nir_lower_returns.c", "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_lower_returns(shader))};
}

Pass InlineFunctions() {
  return {.name = "mesa:inline_functions",
          .summary = "Inlines every call",
          .preconditions = {NoCalleeInitializers(), NoCalleeReturns(),
                            NoContinueConstructs(
                                "nir_functions.c: nir_lower_returns, its step 2, asserts it"),
                            NoCalleeRegisters()},
          .postconditions = {NoCallIsLeft()},
          .needs = kCalls,
          .likes = {kPointerArguments, kHalts, kIfs, kLoops},
          .files = {"src/compiler/nir/nir_functions.c"},
          PASSDIFF_MESA_CALL(nir_inline_functions(shader))};
}

// Mesa's function reports no progress.
Pass RemoveNonEntrypoints() {
  return {.name = "mesa:remove_non_entrypoints",
          .summary = "Removes every function but the entry point",
          .preconditions = {NoCalls()},
          .needs = kCalls,
          .files = {"src/compiler/nir/nir.c"},
          PASSDIFF_MESA_CALL(!exec_list_is_singular(&shader->functions) &&
                             (nir_remove_non_entrypoints(shader), true))};
}

// Derefs and copies.

Pass OptDeref() {
  return {.name = "mesa:opt_deref",
          .summary = "Removes casts and pointer arithmetic that change nothing",
          .repeated_by = kLavapipeLoop,
          .needs = kCasts,
          .likes = {kPtrAsArray, kStructs, kExplicitLayout, kMaskedStores, kSmallBits, kWideBits,
                    kEscapes},
          .files = {"src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_opt_deref(shader))};
}

Pass SplitVarCopies() {
  return {.name = "mesa:split_var_copies",
          .summary = "Splits each copy into copies of scalars and vectors, with wildcards",
          .postconditions = {NoAggregateCopyIsLeft()},
          .needs = {kCopies, kAggregateCopies},
          .likes = {kStructs, kMatrices, kWildcards, kVolatile, kExplicitLayout},
          .files = {"src/compiler/nir/nir_split_var_copies.c"},
          PASSDIFF_MESA_CALL(nir_split_var_copies(shader))};
}

Pass LowerVarCopies() {
  return {.name = "mesa:lower_var_copies",
          .summary = "Turns copies into loads and stores",
          .preconditions = {CopiesAreSplit(
              "nir_lower_var_copies.c: emit_deref_copy_load_store asserts it")},
          .postconditions = {NoCopyIsLeft()},
          .repeated_by = "asahi_clc.c: optimize",
          .needs = kCopies,
          .likes = {kWildcards, kStructs, kMatrices, kVolatile, kDynamicIndices},
          .files = {"src/compiler/nir/nir_lower_var_copies.c", "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_lower_var_copies(shader))};
}

// Memory optimisation.

Pass OptCopyPropVars() {
  return {
      .name = "mesa:opt_copy_prop_vars",
      .summary = "Forwards stored and copied values to later loads",
      .preconditions = {NoContinueConstructs("nir_opt_copy_prop_vars.c asserts it for each loop")},
      .repeated_by = kGlLoop,
      .needs = kRedundancy,
      .likes = {kCopies, kWildcards, kMaskedStores, kComponentDerefs, kDynamicIndices, kAtomics,
                kMemcpy, kCasts, kBarriers, kVolatile, kShared, kIfs, kLoops},
      .files = {"src/compiler/nir/nir_opt_copy_prop_vars.c", "src/compiler/nir/nir_deref.c"},
      PASSDIFF_MESA_CALL(nir_opt_copy_prop_vars(shader))};
}

Pass OptDeadWriteVars() {
  return {.name = "mesa:opt_dead_write_vars",
          .summary = "Removes stores and copies that are overwritten before any read",
          .preconditions = {CopiesAreSplit(
              "nir_opt_dead_write_vars.c: update_unused_writes asserts it")},
          .repeated_by = kGlLoop,
          .needs = kRedundancy,
          .likes = {kPartialStores, kCopies, kWildcards, kMaskedStores, kComponentDerefs,
                    kDynamicIndices, kAtomics, kMemcpy, kBarriers, kVolatile, kShared},
          .files = {"src/compiler/nir/nir_opt_dead_write_vars.c", "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_opt_dead_write_vars(shader))};
}

Pass OptCombineStores() {
  return {.name = "mesa:opt_combine_stores",
          .summary = "Joins stores to parts of one vector",
          .parameters = {Modes(kAllModes, {kAllModes, Mode::kOutput, kTemporaryModes})},
          .repeated_by = "zink_compiler.c: optimize_nir",
          .needs = kPartialStores,
          .likes = {kMaskedStores, kComponentDerefs, kCopies, kDynamicIndices, kAtomics, kMemcpy,
                    kBarriers, kVolatile, kShared},
          .files = {"src/compiler/nir/nir_opt_combine_stores.c", "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_opt_combine_stores(shader, modes))};
}

Pass OptFindArrayCopies() {
  return {.name = "mesa:opt_find_array_copies",
          .summary = "Finds arrays that are copied element by element",
          .preconditions = {LocalCopiesAreSplit(
                                "radv_shader.c and brw_nir.c call nir_split_var_copies first"),
                            NoLocalPassedToCalls(), NoLocalPtrAsArray()},
          .repeated_by = kGlLoop,
          .needs = kElementCopies,
          .likes = {kCopies, kWildcards, kStructs, kMatrices, kMaskedStores, kDynamicIndices,
                    kOutOfBounds, kCasts},
          .files = {"src/compiler/nir/nir_opt_find_array_copies.c", "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_opt_find_array_copies(shader))};
}

// The clean-ups that drivers run in between.

Pass OptCopyProp() {
  return {.name = "mesa:opt_copy_prop",
          .summary = "Replaces the uses of moves and vectors by their sources",
          .repeated_by = kGlLoop,
          .needs = kArithmetic,
          .likes = {kMaskedStores, kWideVectors},
          .files = {"src/compiler/nir/nir_opt_copy_propagate.c"},
          PASSDIFF_MESA_CALL(nir_opt_copy_prop(shader))};
}

Pass OptDce() {
  return {.name = "mesa:opt_dce",
          .summary = "Removes instructions whose values nothing uses",
          .preconditions = {NoContinueConstructs("nir_opt_dce.c asserts it for each loop")},
          .repeated_by = kGlLoop,
          .needs = kDeadCode,
          .likes = {kArithmetic, kIfs, kLoops, kVolatile},
          .files = {"src/compiler/nir/nir_opt_dce.c"},
          PASSDIFF_MESA_CALL(nir_opt_dce(shader))};
}

Pass OptCse() {
  return {.name = "mesa:opt_cse",
          .summary = "Reuses the value of an equal instruction",
          .repeated_by = kGlLoop,
          .likes = {kArithmetic, kRedundancy, kIfs, kCasts},
          .files = {"src/compiler/nir/nir_opt_cse.c", "src/compiler/nir/nir_instr_set.c"},
          PASSDIFF_MESA_CALL(nir_opt_cse(shader))};
}

Pass OptConstantFolding() {
  return {.name = "mesa:opt_constant_folding",
          .summary = "Evaluates instructions whose operands are constants",
          .rewrites_arithmetic = true,
          .repeated_by = kGlLoop,
          .needs = kArithmetic,
          .likes = {kConstantData, kSmallBits, kWideBits, kDiscards},
          .files = {"src/compiler/nir/nir_opt_constant_folding.c", "src/compiler/nir/nir_deref.c"},
          PASSDIFF_MESA_CALL(nir_opt_constant_folding(shader))};
}

}  // namespace

std::vector<Pass> InstructionPasses() {
  return {LowerContinueConstructs(),
          LowerReturns(),
          InlineFunctions(),
          RemoveNonEntrypoints(),
          OptDeref(),
          SplitVarCopies(),
          LowerVarCopies(),
          OptCopyPropVars(),
          OptDeadWriteVars(),
          OptCombineStores(),
          OptFindArrayCopies(),
          OptCopyProp(),
          OptDce(),
          OptCse(),
          OptConstantFolding()};
}

}  // namespace passdiff::passes::mesa
