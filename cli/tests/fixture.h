// Runs the program as a user would, in a folder of its own.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace passdiff::cli {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  // Throws unless standard output is one JSON value and nothing else.
  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

class ProgramTest : public testing::Test {
 protected:
  ProgramTest();

  // In the script, `$P` is the program.
  Outcome Shell(const std::string& script) const;
  Outcome Passdiff(const std::string& arguments) const { return Shell("\"$P\" " + arguments); }
  // The JSON of a run that must end with this status.
  nlohmann::json Expect(int status, const std::string& arguments) const;

  void Write(const std::string& name, std::string_view text) const;
  std::string Read(const std::string& name) const;

 private:
  std::string folder_;
};

testing::AssertionResult Contains(const std::string& text, const std::string& part);

}  // namespace passdiff::cli
