// `run`: interprets a shader and prints what is observed.
#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/load.h"
#include "interp/json.h"
#include "ir/case_file.h"

namespace passdiff::cli {
namespace {

ExitStatus Run(const Arguments& arguments) {
  std::optional<ir::Input> input;
  std::vector<ir::Specialization> constants;
  if (const std::string file = arguments.Text("--input"); !file.empty()) {
    input = interp::ParseInput(ir::ReadFile(file), file, &constants);
  }
  ir::Case test_case = LoadCase(arguments.Text("FILE"), arguments.Text("--entry"), constants);
  std::vector<ir::Input>& vectors = test_case.inputs.vectors;
  vectors.resize(1);
  if (input) vectors.front() = *std::move(input);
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
              kEntryOption,
          },
          Run};
}

}  // namespace passdiff::cli
