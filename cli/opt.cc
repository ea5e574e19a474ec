// `opt`: prints a shader after the passes.
#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/load.h"
#include "cli/output.h"
#include "fuzz/oracle/oracle.h"
#include "ir/text.h"
#include "passes/registry.h"

namespace passdiff::cli {
namespace {

ExitStatus Refuse(const Arguments& arguments, const fuzz::Result& result) {
  std::string message = result.reason;
  ExitStatus status =
      result.verdict == fuzz::Verdict::kHarnessFault ? ExitStatus::kHarness : ExitStatus::kUsage;
  if (const std::optional<fuzz::Failure>& failure = result.failure) {
    message = fmt::format("{}: {}: {}; `check` explains it", failure->pass->name,
                          ir::NameOf(failure->kind), failure->site);
    status = ExitStatus::kFailure;
  }
  PrintError(arguments.json(), message);
  return status;
}

ExitStatus Optimise(const Arguments& arguments) {
  const std::string pass = arguments.Text("--pass");
  if (passes::FindCompiler(pass) != nullptr) {
    throw ir::InputError(fmt::format("`opt` needs one pipeline, and '{}' is a compiler", pass));
  }
  ir::Case test_case = LoadCase(arguments.Text("FILE"), arguments.Text("--entry"));
  if (!pass.empty()) test_case.pipeline = ir::ParsePipeline(pass);
  if (test_case.pipeline.empty()) throw ir::InputError("the file names no pass; give --pass");

  // With no inputs nothing is compared, so the output of a pass that miscompiles is printed too.
  ir::Case output{.inputs = std::exchange(test_case.inputs, {})};
  fuzz::Oracle oracle;
  const fuzz::Result& result = oracle.Check(test_case);
  if (result.verdict != fuzz::Verdict::kOk && result.verdict != fuzz::Verdict::kInconclusive) {
    return Refuse(arguments, result);
  }
  for (const fuzz::StepRecord& record : result.steps) {
    if (!record.inserted || !record.changed) continue;
    fmt::print(stderr, "passdiff: ran {} to establish a precondition\n",
               ir::Print(ir::Pipeline{passes::Unbind(record.step)}));
  }
  output.shader = *oracle.after();
  PrintText(arguments.json(), "case", ir::Print(output));
  return ExitStatus::kOk;
}

}  // namespace

Command OptCommand() {
  using enum Option::Count;
  return {"opt",
          "Print a shader after the passes",
          {
              {"FILE", kRequired, "", "A case or a shader"},
              {"--pass", kOptional, "PASS",
               "The pipeline, in place of the case's own. Parameters left out take their defaults"},
              kEntryOption,
          },
          Optimise};
}

}  // namespace passdiff::cli
