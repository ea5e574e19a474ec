// `reduce`: shrinks a failing case.
#include <fmt/core.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/load.h"
#include "cli/output.h"
#include "cli/pass_option.h"
#include "fuzz/process/child.h"
#include "fuzz/reduce/reducer.h"
#include "fuzz/triage/explanation.h"
#include "fuzz/triage/signature.h"
#include "ir/case_file.h"
#include "ir/input_error.h"
#include "ir/text.h"

namespace passdiff::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// A long reduction saves its best case this often, in case it is killed.
constexpr double kSaveSeconds = 2;

fuzz::ReduceOptions KeepingTheBest(const std::string& output) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
  // A pipe or a terminal would get every version.
  std::error_code error;
  const bool replaceable = !std::filesystem::is_other(std::filesystem::status(output, error));
  const auto save = [&output, replaceable, saved = fuzz::WallSeconds()](const ir::Case& best,
                                                                        const auto&...) mutable {
    if (replaceable && fuzz::WallSeconds() > saved + kSaveSeconds) {
      ir::WriteFileAtomically(output, ir::Print(best));
      saved = fuzz::WallSeconds();
    }
    return true;
  };
  return {.accept = save, .stop = [] { return interrupted != 0; }};
}

ExitStatus Reduce(const Arguments& arguments) {
  const std::string file = arguments.Text("FILE");
  const std::string output = arguments.Text("--output");
  ir::Case test_case = LoadCase(file, arguments.Text("--entry"));

  const double start = fuzz::ProcessCpuSeconds();
  fuzz::Checker checker;
  ApplyPassOption(arguments, checker, test_case);
  const fuzz::ReduceOptions options = KeepingTheBest(output);
  const auto [report, pipeline] = fuzz::FindFailure(checker, test_case);
  test_case.pipeline = pipeline;
  const std::optional<fuzz::Reduced> reduced =
      report.failed() ? fuzz::Reduce(checker, test_case, options) : std::nullopt;
  if (!reduced) {
    const std::string reason = report.reason.empty() ? "" : fmt::format(" ({})", report.reason);
    throw ir::InputError(
        fmt::format("{} does not fail{}, so there is nothing to reduce", file, reason));
  }
  const double seconds = fuzz::ProcessCpuSeconds() - start + checker.cpu_seconds();
  ir::WriteFileAtomically(output, ir::Print(reduced->test_case));

  const uint32_t before = test_case.shader.CountInstructions();
  const uint32_t after = reduced->test_case.shader.CountInstructions();
  const fuzz::Signature signature = SignatureOf(reduced->test_case, reduced->report);
  if (arguments.json()) {
    PrintJson({{"file", output},
               {"id", IdOf(reduced->report, signature)},
               {"pass", reduced->report.pass},
               {"kind", ir::NameOf(reduced->report.kind)},
               {"site", reduced->report.site},
               {"traits", fuzz::Describe(signature.traits)},
               {"original_instructions", before},
               {"instructions", after},
               {"checks", reduced->checks},
               {"cpu_seconds", seconds},
               {"interrupted", reduced->stopped}});
    return ExitStatus::kOk;
  }
  if (const auto explanation = fuzz::Explain(reduced->test_case))
    fmt::print(stderr, "{}", Render(*explanation, output));
  fmt::print(stderr, "{} from {} to {} instructions in {} checks and {:.2f} s: {}\n",
             reduced->stopped ? "Interrupted after going" : "Reduced", before, after,
             reduced->checks, seconds, output);
  return ExitStatus::kOk;
}

}  // namespace

Command ReduceCommand() {
  using enum Option::Count;
  return {"reduce",
          "Shrink a failing case. Ctrl-C keeps the best result so far",
          {{"FILE", kRequired, "", "A case, a shader or an engine's crash file"},
           kPassOption,
           kEntryOption,
           {"-o,--output", kRequired, "FILE", "Where the reduced case goes"}},
          Reduce};
}

}  // namespace passdiff::cli
