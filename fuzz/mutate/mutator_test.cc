#include "fuzz/mutate/mutator.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "fuzz/generate/generator.h"
#include "fuzz/oracle/oracle.h"
#include "ir/binary.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace passdiff::fuzz {
namespace {

constexpr uint32_t kSize = 80;
constexpr uint64_t kGenerations = 8;

// Calls `visit` with each generation of `lineages` generated cases.
template <typename Visit>
void ForEachMutant(const std::vector<passes::Target>& targets, uint64_t lineages, Mutator& mutator,
                   const Visit& visit) {
  Generator generator;
  ir::Case test_case;
  ir::Case donor;
  for (uint64_t seed = 0; seed < lineages && !testing::Test::HasFailure(); ++seed) {
    const passes::Target& target = targets[seed % targets.size()];
    generator.Generate(seed, target, kSize, test_case);
    generator.Generate(~seed, targets[seed / 3 % targets.size()], kSize, donor);
    for (uint64_t generation = 0; generation < kGenerations; ++generation) {
      if (generation == kGenerations / 2) {
        mutator.CrossOver(seed, donor, test_case);
      } else {
        mutator.Mutate(seed * kGenerations + generation, target, test_case);
      }
      visit(test_case);
    }
  }
}

std::vector<passes::Target> TargetsOf(const std::vector<std::string>& compilers) {
  return passes::ParseTargets(compilers, /*with_pipelines=*/true);
}

TEST(Mutator, ChangesTheShaderAndKeepsItValid) {
  constexpr uint64_t kLineages = 600;
  Mutator mutator;
  uint64_t previous = 0;
  uint64_t unchanged = 0;
  ForEachMutant(TargetsOf({}), kLineages, mutator, [&](const ir::Case& mutant) {
    const std::optional<ir::Violation> violation = ir::Verify(mutant);
    ASSERT_FALSE(violation) << Describe(mutant.shader, *violation) << "\n" << Print(mutant);
    const uint64_t fingerprint = Fingerprint(mutant.shader);
    if (std::exchange(previous, fingerprint) == fingerprint) ++unchanged;
  });
  EXPECT_LT(unchanged, kLineages * kGenerations / 20);
  EXPECT_LT(mutator.undone(), kLineages * kGenerations / 20);
}

TEST(Mutator, DependsOnlyOnItsArguments) {
  const std::vector<passes::Target> targets = TargetsOf({});
  Mutator used;
  ForEachMutant(targets, 20, used, [&](const ir::Case& mutant) {
    ir::Case first = mutant;
    ir::Case second = mutant;
    used.Mutate(7, targets.front(), first);
    Mutator().Mutate(7, targets.front(), second);
    EXPECT_EQ(Print(first), Print(second));
  });
}

TEST(Mutator, GrowsAnEmptyShader) {
  const passes::Target target = TargetsOf({"builtin"}).front();
  ir::Case test_case = ir::Parse("sir 1\nfunction main() {}", "empty");
  ir::Case donor;
  Generator generator;
  Mutator mutator;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    mutator.Mutate(seed, target, test_case);
    generator.Generate(seed, target, kSize, donor);
    mutator.CrossOver(seed, seed % 2 == 0 ? donor : test_case, test_case);
  }
  EXPECT_GT(test_case.shader.CountInstructions(), 0);
  EXPECT_FALSE(ir::Verify(test_case));
}

TEST(Mutator, VariesATypeThatHasAnArrayOfEmptyStructs) {
  const passes::Target target = TargetsOf({"builtin"}).front();
  const ir::Case original = ir::Parse(
      "sir 1\nstruct E {}\nstruct S { a: E[2]; b: u32 }\n"
      "function main() {\nvar @s: S\nstore @s.b, 1\n}",
      "hollow");
  Mutator mutator;
  for (uint64_t seed = 0; seed < 500; ++seed) {
    ir::Case mutant = original;
    mutator.Mutate(seed, target, mutant);
    ASSERT_FALSE(ir::Verify(mutant)) << Print(mutant);
  }
}

// The built-in passes have no known bug, so any failure in them is a false alarm.
TEST(Mutator, RaisesNoFalseAlarmAndStaysConclusive) {
  constexpr uint64_t kLineages = 400;
  Mutator mutator;
  Oracle oracle;
  uint64_t unjudged = 0;
  uint64_t endless = 0;
  ForEachMutant(TargetsOf({"builtin"}), kLineages, mutator, [&](const ir::Case& mutant) {
    const Result& result = oracle.Check(mutant, {.fuel = 100'000});
    ASSERT_NE(result.verdict, Verdict::kFailed) << result.failure->site << "\n" << Print(mutant);
    ASSERT_NE(result.verdict, Verdict::kHarnessFault) << result.reason << "\n" << Print(mutant);
    if (result.verdict != Verdict::kOk) ++unjudged;
    if (result.outcomes[static_cast<size_t>(interp::Outcome::kOutOfFuel)] != 0) ++endless;
  });
  EXPECT_LT(unjudged, kLineages * kGenerations / 12);
  EXPECT_LT(endless, kLineages * kGenerations / 200);
}

TEST(Mutator, MakesWhatEveryCompilerLoadsAndReadsBack) {
  Mutator mutator;
  Oracle oracle;
  ForEachMutant(TargetsOf({}), 150, mutator, [&](const ir::Case& mutant) {
    const Result& result = oracle.Check(mutant, {.always_check_round_trip = true, .fuel = 100'000});
    ASSERT_NE(result.verdict, Verdict::kHarnessFault) << result.reason << "\n" << Print(mutant);
  });
}

TEST(Mutants, SurviveTheTextAndTheBinaryForm) {
  Mutator mutator;
  std::string bytes;
  ir::Case decoded;
  ForEachMutant(TargetsOf({}), 150, mutator, [&](const ir::Case& mutant) {
    const std::string text = Print(mutant);
    const ir::Case parsed = ir::Parse(text, "mutant");
    ASSERT_EQ(Print(parsed), text);
    ASSERT_EQ(Fingerprint(parsed.shader), Fingerprint(mutant.shader)) << text;
    ASSERT_EQ(parsed.inputs, mutant.inputs);
    ir::Encode(mutant, bytes);
    ir::Decode(bytes, decoded);
    ASSERT_EQ(Print(decoded), text);
    ASSERT_EQ(Fingerprint(decoded.shader), Fingerprint(mutant.shader)) << text;
  });
}

}  // namespace
}  // namespace passdiff::fuzz
