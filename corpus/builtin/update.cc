// Writes the note `expected` of every test anew: bazel run //corpus/builtin:update
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

#include "corpus/builtin/expectation.h"
#include "ir/case_file.h"
#include "ir/input_error.h"

namespace passdiff::corpus {
namespace {

std::string NoteFor(const std::string& result) {
  if (result == kUnchanged) return fmt::format("\nnote expected: {}\n", result);
  std::string note = "\nnote expected:\n";
  std::istringstream lines(result);
  for (std::string line; std::getline(lines, line);) {
    note += line.empty() ? "  |\n" : fmt::format("  | {}\n", line);
  }
  return note;
}

void Update(const std::string& path) {
  const std::string old_text = ir::ReadFile(path);
  const std::string text = old_text.substr(0, old_text.find("\nnote expected:")) +
                           NoteFor(ActualResult(ir::CaseFromBytes(old_text, path)));
  if (text == old_text) return;
  ir::WriteFileAtomically(path, text);
  fmt::print("updated {}\n", path);
}

}  // namespace
}  // namespace passdiff::corpus

int main() {
  const char* const project = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  if (project == nullptr || chdir(project) != 0) {
    fmt::print(stderr, "run this as: bazel run //corpus/builtin:update\n");
    return 2;
  }
  int status = 0;
  for (const std::string& path : passdiff::corpus::BuiltinTestFiles()) {
    try {
      passdiff::corpus::Update(path);
    } catch (const passdiff::ir::InputError& error) {
      fmt::print(stderr, "{} is not updated: {}\n", path, error.what());
      status = 1;
    }
  }
  return status;
}
