#include "cli/tests/fixture.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "ir/case_file.h"

namespace passdiff::cli {

ProgramTest::ProgramTest() : folder_(testing::TempDir() + "/a folder XXXXXX") {
  EXPECT_NE(mkdtemp(folder_.data()), nullptr);
  char* program = realpath("cli/tests/faulty_passdiff", nullptr);
  setenv("P", program, 1);
  std::free(program);
  setenv("FOLDER", folder_.c_str(), 1);
}

Outcome ProgramTest::Shell(const std::string& script) const {
  const int status = std::system(
      fmt::format("cd \"$FOLDER\" && {{ {}\n}} >stdout 2>stderr </dev/null", script).c_str());
  return {WEXITSTATUS(status), Read("stdout"), Read("stderr")};
}

nlohmann::json ProgramTest::Expect(int status, const std::string& arguments) const {
  const Outcome outcome = Passdiff(arguments + " --json");
  EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome.out << outcome.err;
  return outcome.json();
}

void ProgramTest::Write(const std::string& name, std::string_view text) const {
  ir::WriteFileAtomically(folder_ + "/" + name, text, ir::Flush::kNo);
}

std::string ProgramTest::Read(const std::string& name) const {
  return ir::ReadFile(folder_ + "/" + name);
}

testing::AssertionResult Contains(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.find(part) != std::string::npos)
         << "looked for '" << part << "' in:\n"
         << text;
}

}  // namespace passdiff::cli
