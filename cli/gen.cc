// `gen`: prints a generated case.
#include "cli/commands.h"
#include "cli/output.h"
#include "fuzz/generate/generator.h"
#include "fuzz/random.h"
#include "ir/text.h"

namespace passdiff::cli {
namespace {

ExitStatus Generate(const Arguments& arguments) {
  const uint64_t seed = arguments.Number("--seed").value_or(0);
  const uint64_t size = arguments.Number("--size", 1, kMaxSize).value_or(fuzz::kDefaultSize);
  // Every build has the default, so a seed gives one case everywhere.
  const std::string pass = arguments.Has("--pass") ? arguments.Text("--pass") : "builtin:random";
  const std::vector<passes::Target> targets =
      passes::ParseTargets({&pass, 1}, /*with_pipelines=*/true);
  ir::Case test_case;
  fuzz::Generator().Generate(seed, fuzz::Random(seed).Pick(targets), size, test_case);
  PrintText(arguments.json(), "case", ir::Print(test_case));
  return ExitStatus::kOk;
}

}  // namespace

Command GenCommand() {
  using enum Option::Count;
  return {"gen",
          "Print a generated case",
          {
              {"--seed", kOptional, "N", "The same seed gives the same case (default 0)"},
              {"--size", kOptional, "N", "The mean number of instructions (default 120)"},
              {"--pass", kOptional, "PASS", "Aim the case at this (default builtin:random)"},
          },
          Generate};
}

}  // namespace passdiff::cli
