#include "passes/spirv/reproducer.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ir/input_error.h"
#include "passes/spirv/compiler.h"
#include "passes/spirv/export/export.h"
#include "passes/spirv/pass_table.h"
#include "passes/spirv/tools.h"

namespace passdiff::passes::spirv {
namespace {

// The class of each pass, by its flag.
constexpr std::pair<std::string_view, std::string_view> kClasses[] = {
    {"ccp", "CCPPass"},
    {"cfg-cleanup", "CFGCleanupPass"},
    {"combine-access-chains", "CombineAccessChains"},
    {"convert-local-access-chains", "LocalAccessChainConvertPass"},
    {"copy-propagate-arrays", "CopyPropagateArrays"},
    {"eliminate-dead-branches", "DeadBranchElimPass"},
    {"eliminate-dead-code-aggressive", "AggressiveDCEPass"},
    {"eliminate-dead-functions", "EliminateDeadFunctionsPass"},
    {"eliminate-dead-inserts", "DeadInsertElimPass"},
    {"eliminate-dead-members", "EliminateDeadMembersPass"},
    {"eliminate-local-single-block", "LocalSingleBlockLoadStoreElimPass"},
    {"eliminate-local-single-store", "LocalSingleStoreElimPass"},
    {"if-conversion", "IfConversion"},
    {"inline-entry-points-exhaustive", "InlineExhaustivePass"},
    {"loop-unroll", "LoopUnroller"},
    {"merge-blocks", "BlockMergePass"},
    {"merge-return", "MergeReturnPass"},
    {"private-to-local", "PrivateToLocalPass"},
    {"reduce-load-size", "ReduceLoadSize"},
    {"redundancy-elimination", "RedundancyEliminationPass"},
    {"scalar-replacement", "ScalarReplacementPass"},
    {"simplify-instructions", "SimplificationPass"},
    {"ssa-rewrite", "SSARewritePass"},
    {"vector-dce", "VectorDCE"},
    {"wrap-opkill", "WrapOpKill"},
};

bool IsOurs(const Step& step) { return step.pass->compiler_name() == SpirvCompiler().name(); }

Words ModuleOf(const ir::Case& test_case) {
  if (test_case.spirv.HasModuleFor(test_case.shader)) {
    if (const Status problem = SpirvCompiler().LoadCase(test_case)) {
      throw ir::InputError("the case's spirv_module is invalid: " + problem->site);
    }
    return test_case.spirv.module;
  }
  try {
    return Export(test_case.shader, test_case.spirv.idioms);
  } catch (const Inexpressible& what) {
    throw ir::InputError(fmt::format("SPIR-V has no form for {}", what.what()));
  }
}

// The line as an Effcee pattern, in which a numbered id is a variable.
std::string PatternOf(std::string_view line, std::set<std::string_view>& defined) {
  std::string pattern;
  std::set<std::string_view> defined_here;  // Effcee gives these their values only after the line.
  for (const absl::string_view piece :
       absl::StrSplit(absl::string_view(line.data(), line.size()), ' ', absl::SkipEmpty())) {
    const std::string_view word(piece.data(), piece.size());
    if (!pattern.empty()) pattern += ' ';
    if (!word.starts_with('%') || word.find_first_not_of("0123456789", 1) != word.npos) {
      pattern += word;
    } else if (defined_here.contains(word)) {
      pattern += "{{%\\w+}}";
    } else {
      const bool is_new = defined.insert(word).second;
      if (is_new) defined_here.insert(word);
      pattern += fmt::format("[[id{}{}]]", word.substr(1), is_new ? ":%\\w+" : "");
    }
  }
  return pattern;
}

// Lines that match while the variables and the functions stay as they are.
std::string ChecksOf(std::string_view assembly) {
  std::string checks;
  std::set<std::string_view> defined;
  bool in_functions = false;
  while (!assembly.empty()) {
    const std::string_view line = assembly.substr(0, assembly.find('\n'));
    assembly.remove_prefix(std::min(line.size() + 1, assembly.size()));
    const auto has = [&](std::string_view text) { return line.find(text) != line.npos; };
    if (has("\"")) continue;
    in_functions = in_functions || has("= OpFunction ");
    if (in_functions || has("= OpVariable "))
      checks += "; CHECK: " + PatternOf(line, defined) + "\n";
  }
  return checks;
}

// A delimiter that lets a raw string hold the text, whose names are the user's.
std::string DelimiterFor(std::string_view text) {
  std::string delimiter;
  for (int i = 0; text.find(")" + delimiter + "\"") != text.npos; ++i) {
    delimiter = fmt::format("spirv{}", i);
  }
  return delimiter;
}

std::string WithoutHeader(const std::string& assembly) {
  size_t start = 0;
  while (start < assembly.size() && assembly[start] == ';') start = assembly.find('\n', start) + 1;
  return assembly.substr(start);
}

}  // namespace

Reproducer MakeReproducer(const ir::Case& test_case, std::span<const Step> steps) {
  const Words module = ModuleOf(test_case);
  std::string options = "--target-env=" + TargetEnvironment(module) + " --skip-block-layout";
  for (const Step& step : steps) {
    if (IsOurs(step)) options += " " + FlagOf(step);
  }
  return {.binary = {reinterpret_cast<const char*>(module.data()), module.size() * 4},
          .assembly = Disassemble(module),
          .options = options};
}

std::string MakeOptTest(const ir::Case& test_case, std::span<const Step> steps) {
  if (steps.empty() || !std::ranges::all_of(steps, IsOurs)) {
    throw ir::InputError("a test for SPIRV-Tools needs a pipeline of spirv passes alone");
  }
  const Step& last = steps.back();
  const std::string_view flag = last.pass->name.substr(last.pass->name.find(':') + 1);
  const auto* row = std::ranges::find(kClasses, flag, [](const auto& pair) { return pair.first; });
  if (row == std::end(kClasses)) {
    throw ir::InputError(fmt::format("{} is many passes; `reduce` narrows it to one", flag));
  }

  const std::string environment = TargetEnvironment(ModuleOf(test_case));
  Compiler& compiler = SpirvCompiler();
  Status problem = compiler.LoadCase(test_case);
  bool progress = false;
  for (const Step& step : steps.first(steps.size() - 1)) {
    if (!problem) problem = compiler.Run(step, progress);
  }
  if (problem) throw ir::InputError("the case fails before its last pass: " + problem->site);
  // Names such as `%_struct_4` hold an id, so the ids must be those that the assembler gives.
  const std::string assembly = WithoutHeader(Disassemble(Assemble(compiler.Print(), "the test")));
  problem = compiler.Run(last, progress);

  const std::string text = (problem ? "; CHECK: OpEntryPoint\n" : ChecksOf(assembly)) + assembly;
  const std::string arguments = !last.pass->parameters.empty()
                                    ? fmt::format(", {}u", last.arguments[0])
                                : flag == "reduce-load-size" ? ", 0.9"
                                                             : "";
  return fmt::format(
      "using {0}Reproducer = PassTest<::testing::Test>;\n\n"
      "// {1}\n"
      "TEST_F({0}Reproducer, KeepsBehaviour) {{\n"
      "  const std::string text = R\"{2}(\n{3}){2}\";\n\n"
      "  SetTargetEnv(SPV_ENV_UNIVERSAL_1_{4});\n"
      "  SetAssembleOptions(SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS);\n"
      "  ValidatorOptions()->skip_block_layout = true;\n"
      "  SinglePassRunAndMatch<{0}>(text, true{5});\n"
      "}}\n",
      row->second,
      problem ? "The pass must finish, and leave a valid module."
              : "The checks ask for no change. Loosen them for a fix that still transforms this.",
      DelimiterFor(text), text, environment.back(), arguments);
}

}  // namespace passdiff::passes::spirv
