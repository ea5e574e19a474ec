// The table of built-in passes.
#include "passes/builtin/compiler.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "passes/builtin/passes.h"
#include "passes/ir_compiler.h"
#include "passes/uniforms.h"

namespace passdiff::passes::builtin {
namespace {

using enum Feature;

constexpr Features kPointers = {kCasts, kEscapes, kPointerArguments};
constexpr Features kAllCopies = {kCopies, kAggregateCopies, kWildcards};
constexpr Features kIndexing = {kDynamicIndices, kComponentDerefs, kOutOfBounds};
constexpr Features kTableLikes =
    kIndexing | Features{kMaskedStores, kMatrices, kStructs, kWideBits, kBools,
                         kInitializers, kIfs,      kLoops,   kCopies};

// Calls a pass, or its question, with a row's arguments.
template <typename ShaderRef>
bool Apply(bool (*function)(ShaderRef), ShaderRef shader, const Arguments& /*arguments*/) {
  return function(shader);
}
template <typename ShaderRef>
bool Apply(bool (*function)(ShaderRef, uint32_t), ShaderRef shader, const Arguments& arguments) {
  return function(shader, arguments[0]);
}
template <typename ShaderRef>
bool Apply(bool (*function)(ShaderRef, Modes), ShaderRef shader, const Arguments& arguments) {
  return function(shader, Modes::FromBits(arguments[0]));
}
template <typename ShaderRef>
bool Apply(bool (*function)(ShaderRef, LayoutRule, uint32_t), ShaderRef shader,
           const Arguments& arguments) {
  return function(shader, static_cast<LayoutRule>(arguments[0]), arguments[1]);
}

// Completes a row with its function, and with the postcondition that every pass has.
template <auto Run, auto Can>
Pass Row(Pass pass) {
  pass.run = [](Compiler& compiler, const Arguments& arguments) {
    return Apply<Shader&>(Run, IrCompiler::ShaderOf(compiler), arguments);
  };
  pass.postconditions.push_back(
      {.name = "nothing that qualifies is left",
       .holds =
           [](const Shader&, const Shader& after, const Arguments& arguments) {
             return !Apply<const Shader&>(Can, after, arguments);
           },
       .source = "passes/builtin/passes.h"});
  return pass;
}

// The first sample is every mode that the pass takes.
Parameter ModesParameter(std::initializer_list<Modes> samples) {
  Parameter parameter{.name = "modes",
                      .meaning = "The modes of the variables to work on.",
                      .kind = Parameter::Kind::kModes,
                      .limit = samples.begin()->bits()};
  for (const Modes modes : samples) parameter.samples.push_back(modes.bits());
  return parameter;
}

Parameter TemporaryModesParameter() {
  return ModesParameter({ir::kTemporaryModes, Mode::kFunction, Mode::kPrivate});
}

bool StaysWithinBudget(const Shader& before, const Shader& after, const Arguments& arguments) {
  return CountUniformComponents(after) <=
         std::max<uint64_t>(CountUniformComponents(before), arguments[0]);
}

bool HidesNewUniforms(const Shader& before, const Shader& after, const Arguments& /*arguments*/) {
  return CountVisibleUniforms(after) == CountVisibleUniforms(before);
}

void AddConstantPasses(std::vector<Pass>& passes) {
  passes.push_back(Row<LowerConstArraysToUniforms, CanLowerConstArraysToUniforms>(
      {.name = "builtin:lower_const_arrays_to_uniforms",
       .summary = "Turns constant local arrays into hidden uniforms.",
       .parameters = {{.name = "max",
                       .meaning = "The budget of uniform components, with those in use.",
                       .limit = UINT32_MAX,
                       .samples = {4096, 256, 64, 16}}},
       .postconditions = {{"the uniforms stay within the budget", StaysWithinBudget,
                           "docs/builtin.md"},
                          {"a new uniform is hidden, read-only and initialised", HidesNewUniforms,
                           "docs/builtin.md"}},
       .needs = kTables,
       .likes = kTableLikes,
       .files = {"passes/builtin/lower_const_arrays_to_uniforms.cc"}}));
  passes.push_back(Row<OptLargeConstants, CanOptLargeConstants>(
      {.name = "builtin:opt_large_constants",
       .summary = "Moves constant locals into constant data, or into immediates.",
       .parameters = {{.name = "layout",
                       .meaning = "Where scalars lie in the data.",
                       .kind = Parameter::Kind::kChoice,
                       .choices = {"natural", "vec4"},
                       .samples = {0, 1}},
                      {.name = "threshold",
                       .meaning = "A variable of at most this many bytes stays.",
                       .limit = UINT32_MAX,
                       .samples = {16, 0, 4, 32, 64}}},
       .needs = kTables,
       .likes = kTableLikes | Features{kSmallBits, kConstantData},
       .files = {"passes/builtin/opt_large_constants.cc"}}));
}

void AddSplittingPasses(std::vector<Pass>& passes) {
  passes.push_back(Row<SplitPerMemberStructs, CanSplitPerMemberStructs>(
      {.name = "builtin:split_per_member_structs",
       .summary = "Gives each member of a per-member block a variable.",
       .needs = kPerMemberBlocks,
       .likes = kAllCopies | Features{kStructs, kDynamicIndices, kInitializers, kInterpolation},
       .files = {"passes/builtin/split_per_member_structs.cc"}}));
  passes.push_back(Row<SplitStructVars, CanSplitStructVars>(
      {.name = "builtin:split_struct_vars",
       .summary = "Gives each leaf member of a temporary's structs a variable.",
       .parameters = {TemporaryModesParameter()},
       .needs = kStructs,
       .likes = kAllCopies | Features{kPrivates, kInitializers, kDynamicIndices, kVolatile},
       .files = {"passes/builtin/split_struct_vars.cc"}}));
  passes.push_back(Row<SplitArrayVars, CanSplitArrayVars>(
      {.name = "builtin:split_array_vars",
       .summary = "Splits temporary arrays at the levels that only constants index.",
       .parameters = {TemporaryModesParameter()},
       .likes = kAllCopies | Features{kPrivates, kInitializers, kDynamicIndices, kOutOfBounds},
       .files = {"passes/builtin/split_array_vars.cc"}}));
  passes.push_back(Row<SplitVarCopies, CanSplitVarCopies>(
      {.name = "builtin:split_var_copies",
       .summary = "Turns aggregate copies into leaf and wildcard copies.",
       .needs = kAggregateCopies,
       .likes = {kStructs, kMatrices, kWildcards, kVolatile, kAliasedBuffers, kCasts},
       .files = {"passes/builtin/split_var_copies.cc"}}));
}

void AddLoweringPasses(std::vector<Pass>& passes) {
  passes.push_back(Row<LowerGlobalVarsToLocal, CanLowerGlobalVarsToLocal>(
      {.name = "builtin:lower_global_vars_to_local",
       .summary = "Makes a private a local of its only user, if that runs at most once.",
       .needs = kPrivates,
       .likes = {kCalls, kLoops, kCasts, kInitializers, kDeadCode},
       .files = {"passes/builtin/lower_global_vars_to_local.cc"}}));
  passes.push_back(Row<LowerVariableInitializers, CanLowerVariableInitializers>(
      {.name = "builtin:lower_variable_initializers",
       .summary = "Turns initializers into stores.",
       .parameters = {ModesParameter({ir::kTemporaryModes | Mode::kOutput,
                                      Mode::kFunction,
                                      {Mode::kPrivate, Mode::kOutput}})},
       .needs = kInitializers,
       .likes = {kPointerInitializers, kPrivates, kStructs, kMatrices, kCalls, kGraphics},
       .files = {"passes/builtin/lower_variable_initializers.cc"}}));
  passes.push_back(Row<InlineFunctions, CanInlineFunctions>(
      {.name = "builtin:inline_functions",
       .summary = "Replaces every call by the callee's body.",
       .needs = kCalls,
       .likes = {kPointerArguments, kEarlyReturns, kLoops, kIfs, kContinues, kInitializers, kHalts},
       .files = {"passes/builtin/inline_functions.cc"}}));
  passes.push_back(Row<LowerIoVarsToTemporaries, CanLowerIoVarsToTemporaries>(
      {.name = "builtin:lower_io_vars_to_temporaries",
       .summary = "Copies inputs in at the entry, and outputs out at every exit.",
       .parameters = {ModesParameter({{Mode::kInput, Mode::kOutput}, Mode::kInput, Mode::kOutput})},
       .needs = kGraphics,
       .likes = {kEarlyReturns, kHalts, kCalls, kDiscards, kInterpolation, kFramebufferFetch,
                 kPerMemberBlocks, kInitializers},
       .files = {"passes/builtin/lower_io_vars_to_temporaries.cc"}}));
  passes.push_back(Row<LowerVarCopies, CanLowerVarCopies>(
      {.name = "builtin:lower_var_copies",
       .summary = "Turns copies into loads and stores.",
       .needs = kCopies,
       .likes = kAllCopies | Features{kStructs, kVolatile, kAliasedBuffers},
       .files = {"passes/builtin/lower_var_copies.cc"}}));
  passes.push_back(Row<LowerVarsToSsa, CanLowerVarsToSsa>(
      {.name = "builtin:lower_vars_to_ssa",
       .summary = "Turns the parts of locals that are only accessed directly into SSA values.",
       .likes =
           kAllCopies | kIndexing | Features{kMaskedStores, kStructs, kIfs, kLoops, kContinues},
       .files = {"passes/builtin/lower_vars_to_ssa.cc"}}));
  passes.push_back(Row<LowerLocalsToRegs, CanLowerLocalsToRegs>(
      {.name = "builtin:lower_locals_to_regs",
       .summary = "Turns locals into registers and register arrays.",
       .likes = kIndexing | Features{kMaskedStores, kStructs, kMatrices, kCopies, kInitializers},
       .files = {"passes/builtin/lower_locals_to_regs.cc"}}));
}

void AddCleanUpPasses(std::vector<Pass>& passes) {
  constexpr Modes kRemovable = ir::kTemporaryModes | ir::kInterfaceModes |
                               Modes{Mode::kUniform, Mode::kShared, Mode::kConstant};
  passes.push_back(Row<RemoveDeadVariables, CanRemoveDeadVariables>(
      {.name = "builtin:remove_dead_variables",
       .summary = "Removes unused variables, and temporaries that are only written.",
       .parameters = {ModesParameter({kRemovable, ir::kTemporaryModes, Mode::kFunction})},
       .keeps_shared = false,
       .needs = kDeadCode,
       .likes = kPointers | Features{kPrivates, kCopies, kPointerInitializers, kInitializers},
       .files = {"passes/builtin/remove_dead_variables.cc"}}));
  passes.push_back(Row<Dce, CanDce>({.name = "builtin:dce",
                                     .summary = "Removes instructions that nothing needs.",
                                     .needs = kDeadCode,
                                     .likes = {kLoops, kVolatile, kAtomics},
                                     .files = {"passes/builtin/dce.cc"}}));
}

std::vector<Pass> AllPasses() {
  std::vector<Pass> passes;
  AddConstantPasses(passes);
  AddSplittingPasses(passes);
  AddLoweringPasses(passes);
  AddCleanUpPasses(passes);
  return passes;
}

}  // namespace

Compiler& BuiltinCompiler() {
  static IrCompiler compiler("builtin", AllPasses());
  return compiler;
}

}  // namespace passdiff::passes::builtin
