// Input past a limit is refused by name, in little memory. A hang meets the test's time-out.
#include <fmt/core.h>

#include "cli/tests/fixture.h"

namespace passdiff::cli {
namespace {

// AddressSanitizer reserves more address space than any useful limit, so it gets one of its own.
constexpr const char* kLittleMemory = __has_feature(address_sanitizer)
                                          ? "export ASAN_OPTIONS=hard_rss_limit_mb=1000"
                                          : "ulimit -v 2000000";

// `{0}` in the pattern is the number of the repeat, and `{1}` the next number.
std::string Repeat(unsigned count, std::string_view pattern) {
  std::string text;
  for (unsigned i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

std::string Main(const std::string& body) { return "function main() {\n" + body + "\n}\n"; }

class LimitsTest : public ProgramTest {
 protected:
  Outcome Check(const std::string& shader) {
    Write("case.sir", "sir 1\npipeline builtin:dce\nbuffer @out: u32 binding=0\n" + shader);
    return Shell(fmt::format("{}; \"$P\" check case.sir", kLittleMemory));
  }

  void ExpectRefusal(const std::string& shader, const std::string& cause) {
    const Outcome outcome = Check(shader);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_TRUE(Contains(outcome.out + outcome.err, cause));
  }
};

TEST_F(LimitsTest, RefusesTypes) {
  ExpectRefusal(Main("var @v: u32" + Repeat(100'000, "[1]")), "nested too deeply");
  ExpectRefusal(Main("var @v: u32[4294967296]"), "too large");
  ExpectRefusal(Main("var @v: u32[65536][65536]"), "too large");
  const std::string doubling = Repeat(60, "struct S{1} {{ a: S{0}, b: S{0} }}\n");
  ExpectRefusal("struct S0 { a: u32 }\n" + doubling + Main("var @v: S60"), "too large");
  ExpectRefusal("struct S0 {}\n" + doubling + Main("var @v: S60"), "too many parts");
}

TEST_F(LimitsTest, RefusesControlFlow) {
  ExpectRefusal(Main("%c = const true\n" + Repeat(100'000, "if %c {{\n")), "nested too deeply");
  ExpectRefusal(Main("call main"), "recursive");
  ExpectRefusal(
      Main("call f0") + Repeat(100, "function f{0}() {{\ncall f{1}\n}}\n") + "function f100() {\n}",
      "deep");
  ExpectRefusal(Main("loop {\n}"), "out_of_fuel");
}

TEST_F(LimitsTest, TakesATableOf64Megabytes) {
  const Outcome outcome = Check(
      Main("var @v: u32[16777216]\nstore @v[16777215], 5\n%x = load @v[16777215]\nstore @out, %x"));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace
}  // namespace passdiff::cli
