#include "passes/spirv/pass_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "passes/spirv/tools.h"

namespace passdiff::passes::spirv {
namespace {

using enum Feature;

constexpr std::string_view kPrefix = "spirv:";

constexpr Features kAggregates = {kStructs, kMatrices, kCopies, kAggregateCopies, kInitializers};
constexpr Features kControlFlow = {kIfs, kLoops, kContinues};
constexpr Features kLocalAccesses = {kRedundancy, kComponentDerefs, kMaskedStores, kDynamicIndices};

// Valid SPIR-V is all that any of them asks for, so no row has a precondition.
std::vector<Pass> VariablePasses() {
  return {
      {.name = "spirv:scalar-replacement",
       .summary = "Splits local aggregates into their members",
       .parameters = {{.name = "limit",
                       .meaning = "the most members that an aggregate may have; 0 for any number",
                       .limit = 1024,
                       .samples = {100, 0, 2}}},
       .likes = kAggregates | Features{kOutOfBounds, kVectorArrays},
       .files = {"source/opt/scalar_replacement_pass.cpp"}},
      {.name = "spirv:private-to-local",
       .summary = "Moves a private variable into the only function that uses it",
       .needs = kPrivates,
       .likes = {kCalls, kLoops, kInitializers, kPointerArguments},
       .files = {"source/opt/private_to_local_pass.cpp"}},
      {.name = "spirv:ssa-rewrite",
       .summary = "Replaces loads and stores of locals with SSA values",
       .likes = kControlFlow | Features{kRedundancy, kCopies, kInitializers},
       .files = {"source/opt/ssa_rewrite_pass.cpp", "source/opt/mem_pass.cpp"}},
      {.name = "spirv:convert-local-access-chains",
       .summary = "Replaces constant access chains into locals with extracts and inserts",
       .likes = kAggregates | Features{kComponentDerefs, kOutOfBounds},
       .files = {"source/opt/local_access_chain_convert_pass.cpp"}},
      {.name = "spirv:eliminate-local-single-store",
       .summary = "Forwards the only store to a local",
       .likes = kAggregates | Features{kIfs, kLoops, kCalls, kPointerArguments},
       .files = {"source/opt/local_single_store_elim_pass.cpp"}},
      {.name = "spirv:eliminate-local-single-block",
       .summary = "Forwards stores and loads of locals within a block",
       .likes = kLocalAccesses | Features{kCopies, kAggregateCopies, kCalls, kPointerArguments},
       .files = {"source/opt/local_single_block_elim_pass.cpp"}},
      {.name = "spirv:copy-propagate-arrays",
       .summary = "Reads the source of a copied array in place of the copy",
       .needs = {kCopies, kAggregateCopies},
       .likes = {kElementCopies, kStructs, kDynamicIndices, kExplicitLayout, kLoops},
       .files = {"source/opt/copy_prop_arrays.cpp"}},
      {.name = "spirv:combine-access-chains",
       .summary = "Joins access chains that feed each other",
       .likes = {kStructs, kMatrices, kDynamicIndices, kComponentDerefs},
       .files = {"source/opt/combine_access_chains.cpp"}},
      {.name = "spirv:eliminate-dead-members",
       .summary = "Removes the members of structs that nothing uses",
       .keeps_shared = false,
       .needs = kStructs,
       .likes = kAggregates | Features{kPrivates, kGraphics},
       .files = {"source/opt/eliminate_dead_members_pass.cpp"}},
      {.name = "spirv:reduce-load-size",
       .summary = "Loads a part of a read-only aggregate in place of the whole",
       .needs = {kCopies, kAggregateCopies},
       .likes = kAggregates | Features{kGraphics},
       .files = {"source/opt/reduce_load_size.cpp"}},
  };
}

std::vector<Pass> ControlFlowPasses() {
  return {
      {.name = "spirv:inline-entry-points-exhaustive",
       .summary = "Inlines every call",
       .needs = kCalls,
       .likes = kControlFlow | Features{kPointerArguments, kInitializers, kEarlyReturns},
       .files = {"source/opt/inline_pass.cpp", "source/opt/inline_exhaustive_pass.cpp"}},
      {.name = "spirv:merge-return",
       .summary = "Gives each function one return",
       .needs = kEarlyReturns,
       .likes = kControlFlow | Features{kCalls, kPointerArguments},
       .files = {"source/opt/merge_return_pass.cpp"}},
      {.name = "spirv:wrap-opkill",
       .summary = "Moves a discard that a continue construct reaches into its own function",
       .needs = {kGraphics, kDiscards, kCalls, kLoops, kContinues},
       .files = {"source/opt/wrap_opkill.cpp"}},
      {.name = "spirv:eliminate-dead-branches",
       .summary = "Removes branches on constants, and the code that they skip",
       .likes = kControlFlow | Features{kEarlyReturns, kBools},
       .files = {"source/opt/dead_branch_elim_pass.cpp"}},
      {.name = "spirv:eliminate-dead-functions",
       .summary = "Removes functions that no entry point calls",
       .needs = kCalls,
       .files = {"source/opt/eliminate_dead_functions_pass.cpp"}},
      {.name = "spirv:merge-blocks",
       .summary = "Joins a block and its only successor",
       .likes = kControlFlow,
       .files = {"source/opt/block_merge_util.cpp"}},
      {.name = "spirv:cfg-cleanup",
       .summary = "Removes unreachable blocks",
       .needs = {kIfs, kEarlyReturns},
       .likes = kControlFlow | Features{kDeadCode},
       .files = {"source/opt/cfg_cleanup_pass.cpp", "source/opt/mem_pass.cpp"}},
      {.name = "spirv:if-conversion",
       .summary = "Replaces phis with selects",
       .needs = kIfs,
       .files = {"source/opt/if_conversion.cpp"}},
      {.name = "spirv:loop-unroll",
       .summary = "Unrolls the loops that ask for it",
       .needs = kLoops,
       .likes = kControlFlow,
       .files = {"source/opt/loop_unroller.cpp", "source/opt/loop_descriptor.cpp"}},
  };
}

std::vector<Pass> ValuePasses() {
  return {
      {.name = "spirv:eliminate-dead-code-aggressive",
       .summary = "Removes all that no output depends on",
       .keeps_shared = false,
       .likes = kControlFlow | Features{kDeadCode, kPrivates, kCalls, kCopies, kVolatile},
       .files = {"source/opt/aggressive_dead_code_elim_pass.cpp"}},
      {.name = "spirv:ccp",
       .summary = "Propagates constants through arithmetic and branches",
       .rewrites_arithmetic = true,
       .likes = kControlFlow | Features{kArithmetic},
       .files = {"source/opt/ccp_pass.cpp", "source/opt/const_folding_rules.cpp"}},
      {.name = "spirv:simplify-instructions",
       .summary = "Folds instructions",
       .rewrites_arithmetic = true,
       .likes = {kArithmetic, kCopies, kAggregateCopies, kMaskedStores},
       .files = {"source/opt/folding_rules.cpp", "source/opt/const_folding_rules.cpp"}},
      {.name = "spirv:redundancy-elimination",
       .summary = "Reuses values that are already computed",
       .likes = {kArithmetic, kRedundancy, kIfs, kVolatile, kBarriers},
       .files = {"source/opt/value_number_table.cpp", "source/opt/redundancy_elimination.cpp"}},
      {.name = "spirv:vector-dce",
       .summary = "Removes the work on components that nothing reads",
       .likes = {kArithmetic, kMaskedStores, kComponentDerefs},
       .files = {"source/opt/vector_dce.cpp"}},
      {.name = "spirv:eliminate-dead-inserts",
       .summary = "Removes inserts that nothing reads",
       .needs = {kPartialStores, kMaskedStores},
       .likes = kAggregates | Features{kArithmetic, kComponentDerefs, kRedundancy},
       .files = {"source/opt/dead_insert_elim_pass.cpp"}},
  };
}

// The passes that `-O` or `-Os` runs in this version, as a pipeline. Any that the table lacks are
// left out: a failure that needs one of those stays charged to the whole.
std::string_view PartsOf(const std::string& flag, const std::vector<Pass>& table) {
  static std::deque<std::string> texts;
  std::string& text = texts.emplace_back();
  for (const std::string& part : PassesOf(flag)) {
    const size_t equals = part.find('=');
    const std::string name = std::string(kPrefix) + part.substr(0, equals);
    const auto row = std::ranges::find(table, name, &Pass::name);
    if (row == table.end()) continue;
    text += (text.empty() ? "" : ",") + name;
    if (equals == std::string::npos || row->parameters.empty()) continue;
    text += fmt::format("({}{})", row->parameters[0].name, part.substr(equals));
  }
  return text;
}

std::vector<Pass> MakeTable() {
  std::vector<Pass> table = VariablePasses();
  for (const std::vector<Pass>& more : {ControlFlowPasses(), ValuePasses()}) {
    table.insert(table.end(), more.begin(), more.end());
  }
  const auto add_recipe = [&](std::string_view name, std::string_view summary, const char* flag) {
    table.push_back({.name = name,
                     .summary = summary,
                     .rewrites_arithmetic = true,
                     .keeps_shared = false,
                     .files = {"source/opt/optimizer.cpp"},
                     .parts = PartsOf(flag, table)});
  };
  add_recipe("spirv:O", "The passes for speed", "-O");
  add_recipe("spirv:Os", "The passes for size", "-Os");
  return table;
}

}  // namespace

std::span<const Pass> PassTable() {
  static const std::vector<Pass> kTable = MakeTable();
  return kTable;
}

std::string FlagOf(const Step& step) {
  const std::string_view name = step.pass->name.substr(kPrefix.size());
  if (!step.pass->parts.empty()) return fmt::format("-{}", name);
  if (step.pass->parameters.empty()) return fmt::format("--{}", name);
  return fmt::format("--{}={}", name, step.arguments[0]);
}

}  // namespace passdiff::passes::spirv
