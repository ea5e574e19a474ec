#include "bench/lavapipe/cross_check.h"

#include <gtest/gtest.h>

#include "bench/lavapipe/deviations.h"
#include "interp/interpreter.h"
#include "ir/text.h"
#include "passes/spirv/export/export.h"

namespace passdiff::bench {
namespace {

Device& Lavapipe() {
  static Device device(/*optimizes=*/false);
  return device;
}

ir::Case Adding(std::string_view number) {
  return ir::Parse(
      "sir 1\nblock B { a: u32 offset=0; b: u32 offset=4 }\nbuffer @io: B binding=2\n"
      "function main() { %a = load @io.a; %b = iadd %a, " +
          std::string(number) + "; store @io.b, %b }",
      "adding.sir");
}

TEST(CrossCheckTest, SeesAnotherResult) {
  const Words other = passes::spirv::Export(Adding("2").shader, 0);
  EXPECT_EQ(CrossCheck(Lavapipe(), Adding("1")).kind, Opinion::Kind::kAgrees);
  EXPECT_EQ(CrossCheck(Lavapipe(), Adding("1"), other).kind, Opinion::Kind::kDisagrees);
}

TEST(CrossCheckTest, OtherSpellingsMeanTheSame) {
  ir::Case test_case = ir::Parse(R"(sir 1
seeds 1, 2, 3, 4, 5, 6, 7, 8
block B { a: u32x4 offset=0; b: u32x4 offset=16 }
buffer @io: B binding=0
function main() {
  %a = load @io.a; %b = load @io.b
  %rest = imod %a, %b; store @io.a, %rest
  %whole = ftrunc %b; store @io.b, %whole
})",
                                 "spellings.sir");
  interp::Interpreter interpreter;
  interpreter.RunReference(test_case.shader, test_case.inputs);
  for (const Deviation& deviation : Deviations()) {
    ir::Shader shader = test_case.shader;
    ASSERT_TRUE(Respell({&deviation, 1}, shader)) << deviation.name;
    EXPECT_FALSE(interpreter.Compare(shader)) << deviation.name;
  }
  EXPECT_NE(CrossCheck(Lavapipe(), test_case).kind, Opinion::Kind::kDisagrees);
}

TEST(CrossCheckTest, GeneratedShadersAgree) {
  constexpr uint64_t kCases = 40;
  ir::Case test_case;
  unsigned agreements = 0;
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    GenerateComputeCase(seed, 120, test_case);
    const Opinion opinion = CrossCheck(Lavapipe(), test_case);
    EXPECT_NE(opinion.kind, Opinion::Kind::kDisagrees) << opinion.reason << ir::Print(test_case);
    if (opinion.kind == Opinion::Kind::kAgrees) ++agreements;
  }
  EXPECT_GT(agreements, kCases / 2);
}

}  // namespace
}  // namespace passdiff::bench
