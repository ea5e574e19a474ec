// `run`: interprets a shader and prints what is observed.
#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/load.h"
#include "interp/json.h"
#include "ir/case_file.h"

namespace passdiff::cli {
namespace {

ExitStatus Run(const Arguments& arguments) {
  ir::Case test_case = LoadCase(arguments.Text("FILE"));
  std::vector<ir::Input>& vectors = test_case.inputs.vectors;
  vectors.resize(1);
  if (const std::string file = arguments.Text("--input"); !file.empty()) {
    vectors.front() = interp::ParseInput(ir::ReadFile(file), file);
  }
  interp::Interpreter interpreter;
  const interp::Outcome outcome =
      interpreter.RunReference(test_case.shader, test_case.inputs, {.alone = true}).outcomes[0];
  std::string text = PrintObservation(outcome, interpreter.Observe(0));
  fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
  return ExitStatus::kOk;
}

}  // namespace

Command RunCommand() {
  using enum Option::Count;
  return {"run",
          "Interpret a shader, and print what is observed as JSON",
          {
              {"FILE", kRequired, "", "A case or a shader"},
              {"--input", kOptional, "JSON_FILE", "The input, in place of the case's first one"},
          },
          Run};
}

}  // namespace passdiff::cli
