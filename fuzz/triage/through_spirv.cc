#include "fuzz/triage/through_spirv.h"

#include <fmt/core.h>

#include "fuzz/oracle/oracle.h"
#include "fuzz/process/child.h"
#include "ir/verify.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

constexpr uint32_t kIdiomsTried = 4;

std::string CheckInDriver(passes::Compiler& spirv, ir::Case test_case, std::string_view driver,
                          const passes::Pass& guilty) {
  ir::Case imported = {.pipeline = {{.name = std::string(driver)}}, .inputs = test_case.inputs};
  Oracle oracle;
  std::string outcome = "does not fail";
  for (uint32_t idioms = 0; idioms < kIdiomsTried; ++idioms) {
    test_case.spirv.idioms = idioms;
    passes::Status problem = spirv.LoadCase(test_case);
    if (!problem) problem = spirv.ReadBack(imported.shader);
    if (problem) return "not tried: " + problem->site;
    if (const auto violation = ir::Verify(imported.shader)) return "not tried: " + violation->rule;
    const Result& result = oracle.Check(imported);
    if (result.failure && result.failure->pass == &guilty) {
      return fmt::format("still fails ({})", ir::NameOf(result.failure->kind));
    }
    if (result.failure) {
      outcome = fmt::format("fails in {} instead", result.failure->pass->name);
    } else if (result.verdict != Verdict::kOk) {
      outcome = "not judged: " + result.reason;
    }
    if (result.taints) break;
  }
  return outcome;
}

}  // namespace

std::string DescribeThroughSpirv(const ir::Case& test_case, const passes::Pass& guilty) {
  passes::Compiler* const spirv = passes::FindCompiler("spirv");
  if (spirv == nullptr) return "";
  std::string text;
  for (const passes::NamedPipeline& driver : passes::CompilerOf(guilty).pipelines()) {
    const TaskResult task =
        RunTask([&] { return CheckInDriver(*spirv, test_case, driver.name, guilty); });
    // What stops the way in stops it for every driver.
    if (task.output.starts_with("not tried")) return task.output;
    text += fmt::format("{}: {}\n", driver.name,
                        task.death.empty() ? task.output : "the check " + task.death);
  }
  return text;
}

}  // namespace passdiff::fuzz
