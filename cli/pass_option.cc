#include "cli/pass_option.h"

#include <string>
#include <vector>

#include "fuzz/reduce/reducer.h"
#include "ir/input_error.h"
#include "ir/text.h"
#include "passes/pipeline.h"

namespace passdiff::cli {

void ApplyPassOption(const Arguments& arguments, fuzz::Checker& checker, ir::Case& test_case) {
  if (arguments.Has("--pass")) {
    const std::string pass = arguments.Text("--pass");
    const std::vector<passes::Target> targets =
        passes::ParseTargets({&pass, 1}, /*with_pipelines=*/false);
    for (const passes::Target& target : targets) {
      test_case.pipeline = ir::ParsePipeline(target.name);
      if (&target == &targets.back() || FindFailure(checker, test_case).first.failed()) break;
    }
  }
  if (test_case.pipeline.empty()) {
    throw ir::InputError(arguments.Text("FILE") + " names no pass: give one with --pass");
  }
}

}  // namespace passdiff::cli
