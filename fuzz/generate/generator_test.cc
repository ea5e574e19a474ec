#include "fuzz/generate/generator.h"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/oracle/oracle.h"
#include "interp/json.h"
#include "ir/limits.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace passdiff::fuzz {
namespace {

// Calls `visit` with `count` cases for each target of the build.
template <typename Visit>
void ForEachCase(uint32_t count, uint32_t size, const Visit& visit) {
  Generator generator;
  ir::Case test_case;
  uint64_t seed = 0;
  for (const passes::Target& target : passes::ParseTargets({}, /*with_pipelines=*/true)) {
    for (uint32_t i = 0; i < count; ++i) {
      generator.Generate(++seed, target, size, test_case);
      visit(test_case, target, seed);
    }
  }
}

TEST(GeneratorTest, EveryCaseVerifies) {
  for (const uint32_t size : {1U, 30U, kDefaultSize, 1500U}) {
    ForEachCase(size > 1000 ? 3 : 60, size, [](const ir::Case& made, const auto&, uint64_t) {
      const std::optional<ir::Violation> violation = ir::Verify(made.shader);
      ASSERT_FALSE(violation) << Describe(made.shader, *violation) << "\n" << ir::Print(made);
    });
  }
}

TEST(GeneratorTest, ALargeCaseStopsAtTheLimitOfAliases) {
  const std::string name = "builtin:random";
  const passes::Target target = passes::ParseTargets({&name, 1}, /*with_pipelines=*/true).front();
  ir::Case made;
  for (uint64_t seed = 0; seed < 20 && made.inputs.aliases.size() < ir::kMaxInputs; ++seed) {
    Generator().Generate(seed, target, 100'000, made);
  }
  EXPECT_EQ(made.inputs.aliases.size(), ir::kMaxInputs);
  EXPECT_FALSE(ir::Verify(made));
}

TEST(GeneratorTest, ACaseDependsOnItsSeedAlone) {
  ForEachCase(4, kDefaultSize, [](const ir::Case& made, const auto& target, uint64_t seed) {
    ir::Case again;
    Generator().Generate(seed, target, kDefaultSize, again);
    EXPECT_EQ(ir::Print(again), ir::Print(made));
  });
}

TEST(GeneratorTest, MeanSizeIsAsAsked) {
  for (const uint32_t size : {kDefaultSize, 750U}) {
    double total = 0;
    double count = 0;
    ForEachCase(20, size, [&](const ir::Case& made, const auto&, uint64_t) {
      total += made.shader.CountInstructions();
      ++count;
    });
    EXPECT_NEAR(total / count, size, 0.1 * size);
  }
}

TEST(GeneratorTest, MostInputsAreConclusive) {
  interp::Interpreter interpreter;
  double inputs = 0;
  double conclusive = 0;
  ForEachCase(40, kDefaultSize, [&](const ir::Case& made, const auto&, uint64_t) {
    for (const interp::Outcome outcome :
         interpreter.RunReference(made.shader, made.inputs).outcomes) {
      EXPECT_NE(outcome, interp::Outcome::kOutOfFuel);
      ++inputs;
      if (outcome == interp::Outcome::kConclusive) ++conclusive;
    }
  });
  EXPECT_GT(conclusive / inputs, 0.97);
}

TEST(GeneratorTest, AnInputAloneGivesWhatItGivesAmongTheOthers) {
  interp::Interpreter together;
  interp::Interpreter single;
  ForEachCase(3, kDefaultSize, [&](const ir::Case& made, const auto&, uint64_t seed) {
    const uint32_t input = seed % made.inputs.vectors.size();
    const ir::Inputs alone = {{made.inputs.vectors[input]}, made.inputs.aliases};
    const interp::Outcome among = together.RunReference(made.shader, made.inputs).outcomes[input];
    const interp::Outcome apart = single.RunReference(made.shader, alone).outcomes[0];
    EXPECT_EQ(PrintObservation(apart, single.Observe(0)),
              PrintObservation(among, together.Observe(input)))
        << ir::Print(made);
  });
}

TEST(GeneratorTest, PassesFireWithNoFaultOfTheHarness) {
  Oracle oracle;
  std::set<std::string> idle;
  ForEachCase(1, kDefaultSize,
              [&](const ir::Case&, const auto& target, uint64_t) { idle.insert(target.name); });
  ForEachCase(200, kDefaultSize, [&](const ir::Case& made, const auto& target, uint64_t) {
    if (!idle.contains(target.name)) return;
    const Result& result = oracle.Check(made, {.always_check_round_trip = true});
    EXPECT_NE(result.verdict, Verdict::kHarnessFault) << result.reason << "\n" << ir::Print(made);
    for (const StepRecord& record : result.steps) {
      if (record.changed && !record.inserted && result.compared) idle.erase(target.name);
    }
  });
  EXPECT_EQ(idle, std::set<std::string>());
}

}  // namespace
}  // namespace passdiff::fuzz
