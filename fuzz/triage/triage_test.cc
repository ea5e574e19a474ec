// From generated cases to findings and corpus entries, with a pass whose faults the tests choose.
#include "fuzz/triage/triage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "fuzz/generate/generator.h"
#include "fuzz/oracle/oracle.h"
#include "fuzz/reduce/reducer.h"
#include "fuzz/triage/diff.h"
#include "fuzz/triage/promote.h"
#include "fuzz/triage/signature.h"
#include "fuzz/triage/testing/faulty.h"
#include "fuzz/triage/traits.h"
#include "ir/binary.h"
#include "ir/case_file.h"
#include "ir/input_error.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace passdiff::fuzz {
namespace {

using enum faulty::Fault;
using enum FindingStatus;

ir::Case Generate(uint64_t seed) {
  const std::vector<std::string> names = {faulty::kPass};
  ir::Case test_case;
  Generator().Generate(seed, passes::ParseTargets(names, false).front(), kDefaultSize, test_case);
  return test_case;
}

std::vector<ir::Case> FailingCases(Checker& checker, size_t count) {
  std::vector<ir::Case> cases;
  for (uint64_t seed = 0; cases.size() < count && seed < 1000; ++seed) {
    ir::Case test_case = Generate(seed);
    if (checker.Check(test_case).failed()) cases.push_back(std::move(test_case));
  }
  EXPECT_EQ(cases.size(), count);
  return cases;
}

ir::Case Parse(const std::string& body) {
  return ir::Parse(
      "sir 1\npipeline faulty:pass\ninput seed=0 {}\nbuffer @out: u32 binding=0\nfunction main() "
      "{\n" +
          body + "\n}\n",
      "test");
}

ir::Case MaskedStore() {
  return Parse(
      "var @v: u32x2\nstore @v, [1, 2]\nstore @v, [3, 4] mask=x\n%y = load @v[1]\nstore @out, %y");
}

// What a worker would get from that many cases.
std::vector<Finding> Fuzz(faulty::Faults faults, const TriageOptions& options,
                          uint64_t first_seed = 0) {
  faulty::Install(faults);
  Triage triage(options);
  Oracle oracle;
  std::vector<Finding> findings;
  for (uint64_t seed = first_seed; seed < first_seed + 300; ++seed) {
    const ir::Case test_case = Generate(seed);
    const Result& result = oracle.Check(test_case);
    if (!result.failure) continue;
    if (auto finding = triage.Examine(0, test_case, result).finding) findings.push_back(*finding);
  }
  EXPECT_GT(triage.counts().failures, findings.size());
  return findings;
}

std::vector<Finding> WithStatus(std::vector<Finding> findings, FindingStatus status) {
  std::erase_if(findings, [&](const Finding& finding) { return finding.status != status; });
  return findings;
}

bool Has(const Finding& finding, size_t trait) { return TraitsOf(finding.test_case)[trait]; }

TriageOptions WithBaseline(faulty::Faults faults) {
  setenv(faulty::kFaultsVariable, std::to_string(faults.bits()).c_str(), 1);
  return {.baseline = "fuzz/triage/testing/server"};
}

TEST(Reducer, ShrinksEachKindOfFailureAndKeepsItDefined) {
  for (const faulty::Fault fault :
       {kForgetsMasks, kChangesAtomics, kSegfaultsOnCopies, kLosesAParent}) {
    faulty::Install(fault);
    Checker checker;
    for (const ir::Case& test_case : FailingCases(checker, 4)) {
      const Report original = checker.Check(test_case);
      const auto verifies = [](const ir::Case& step, const auto&...) {
        EXPECT_FALSE(ir::Verify(step)) << ir::Print(step);
        return true;
      };
      const std::optional<Reduced> reduced = Reduce(checker, test_case, {.accept = verifies});
      ASSERT_TRUE(reduced);
      const std::string text = ir::Print(reduced->test_case);
      EXPECT_LE(reduced->test_case.shader.CountInstructions(), 15U) << text;
      EXPECT_EQ(reduced->test_case.inputs.vectors.size(), 1U) << text;
      const Report report = checker.Check(ir::Parse(text, "reduced"));
      EXPECT_TRUE(FailsAlike(original, report)) << text;
      EXPECT_EQ(report.conclusive_inputs != 0, original.conclusive_inputs != 0) << text;
    }
  }
}

TEST(Reducer, ShrinksAHangAndThePipeline) {
  faulty::Install(kHangsOnBarriers);
  Checker checker;
  ir::Case test_case = Parse("store @out, 1\nbarrier modes=buffer semantics=release");
  test_case.pipeline.push_back(test_case.pipeline.front());
  const std::optional<Reduced> reduced = Reduce(checker, test_case);
  ASSERT_TRUE(reduced);
  EXPECT_EQ(reduced->report.kind, FailureKind::kHang);
  EXPECT_EQ(reduced->test_case.shader.CountInstructions(), 1U);
  EXPECT_EQ(reduced->test_case.pipeline.size(), 1U);
}

TEST(Reducer, ShrinksACopyOfAnEmptyStruct) {
  faulty::Install(kSegfaultsOnCopies);
  Checker checker;
  const ir::Case test_case = ir::Parse(
      "sir 1\npipeline faulty:pass\nstruct E {}\n"
      "function main() {\nvar @a: E\nvar @b: E\ncopy @a, @b\n}",
      "hollow");
  const std::optional<Reduced> reduced = Reduce(checker, test_case);
  ASSERT_TRUE(reduced);
  EXPECT_EQ(reduced->test_case.shader.variables.size(), 1U) << ir::Print(reduced->test_case);
}

TEST(Reducer, KeepsTheBestSoFarWhenStopped) {
  faulty::Install(kForgetsMasks);
  Checker checker;
  const ir::Case test_case = FailingCases(checker, 1).at(0);
  unsigned steps = 0;
  const std::optional<Reduced> reduced = Reduce(
      checker, test_case,
      {.accept = [&](const auto&...) { return ++steps != 0; }, .stop = [&] { return steps == 4; }});
  ASSERT_TRUE(reduced);
  EXPECT_TRUE(reduced->stopped);
  EXPECT_LT(reduced->test_case.shader.CountInstructions(), test_case.shader.CountInstructions());
  EXPECT_TRUE(checker.Check(reduced->test_case).failed());
}

TEST(Explanation, NamesTheWrongLoadAndTheStoreThatItShouldRead) {
  faulty::Install(kForgetsMasks);
  const std::optional<Explanation> explanation = Explain(MaskedStore());
  ASSERT_TRUE(explanation);
  const std::string text = Render(*explanation, "it's here.sir");
  for (const char* part : {"Compiler: faulty 1", "expected 0x00000002, got 0x00000004",
                           "should read 0x2 at byte 4 of @v", "After the pass it reads 0x4",
                           "mask=x\n", "Replay: passdiff check 'it'\\''s here.sir'"}) {
    EXPECT_NE(text.find(part), std::string::npos) << part << " is missing from\n" << text;
  }
  faulty::Install({});
  EXPECT_FALSE(Explain(MaskedStore()));
}

TEST(Diff, MarksTheLinesThatDiffer) {
  EXPECT_EQ(Diff("a\nb\nc\nd\n", "a\nx\nc\nd\ne"), " a\n-b\n+x\n c\n d\n+e\n");
}

TEST(Signature, WaysToWriteOneThingShareAFindingButExcuseNothing) {
  const auto signature = [](std::string_view traits, uint64_t family = 1) {
    return Signature{.family = family, .group = 1, .traits = ParseTraits(traits).value()};
  };
  const Signature by_index = signature("masked_store+vector+array+dynamic_index");
  const Signature by_cast = signature("component_deref+vector+deref_cast+iadd");
  EXPECT_TRUE(SameFinding(by_index, by_cast));
  EXPECT_FALSE(Explains(by_index, by_cast) || Explains(by_cast, by_index));
  EXPECT_TRUE(SameFinding(by_index, signature("component_deref+vector")));
  EXPECT_FALSE(SameFinding(by_index, signature("component_deref+vector", /*family=*/2)));
  EXPECT_FALSE(SameFinding(by_index, signature("masked_store+vector+terminate")));
  EXPECT_FALSE(SameFinding(signature("iadd"), signature("imul")));
}

TEST(Triage, GivesEachCauseOneFindingWithTheSameIdInEveryRun) {
  std::set<std::string> ids;
  for (const uint64_t first_seed : {0, 1000}) {
    const std::vector<Finding> findings = Fuzz({kForgetsMasks, kChangesAtomics}, {}, first_seed);
    EXPECT_EQ(WithStatus(findings, kNew).size(), 2U);
    for (const Finding& finding : findings) ids.insert(finding.id);
  }
  EXPECT_EQ(ids.size(), 2U);
}

TEST(Triage, AKnownBugDoesNotHideANewOneInTheSamePass) {
  const std::string folder = testing::TempDir() + "known bugs";
  {
    faulty::Install(kForgetsMasks);
    Checker checker;
    Promote(checker, FailingCases(checker, 1).at(0), Shelf::kKnown, folder, "masks");
  }
  const std::vector<Finding> findings =
      Fuzz({kForgetsMasks, kChangesAtomics}, {.known_folders = {folder}});
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_EQ(WithStatus(findings, kKnown).at(0).known_as, "masks");
  EXPECT_TRUE(Has(WithStatus(findings, kNew).at(0), TraitOf(ir::Op::kAtomic)));
  // An entry that no longer fails excuses nothing.
  EXPECT_TRUE(WithStatus(Fuzz(kChangesAtomics, {.known_folders = {folder}}), kKnown).empty());
}

TEST(Triage, OnlyWhatTheBaselineGetsRightIsNew) {
  const std::vector<Finding> findings =
      Fuzz({kForgetsMasks, kChangesAtomics}, WithBaseline(kForgetsMasks));
  EXPECT_TRUE(Has(WithStatus(findings, kPreexisting).at(0), TraitOf(Trait::kMaskedStore)));
  const std::vector<Finding> regressions = WithStatus(findings, kNew);
  ASSERT_EQ(regressions.size(), 1U);
  faulty::Install(kForgetsMasks);
  EXPECT_EQ(Checker().Check(regressions[0].test_case).verdict, Verdict::kOk);
}

TEST(Triage, RefusesABaselineThatIsNoPassdiff) {
  for (const char* program : {"true", "echo", "yes", "./missing"}) {
    EXPECT_THROW(Triage({.baseline = program}), ir::InputError) << program;
  }
}

TEST(Triage, AFailureThatNeedsAnEarlierCaseIsUnconfirmed) {
  faulty::Install(kCrashesWhenWarm);
  Triage triage({});
  Oracle oracle;
  ASSERT_FALSE(oracle.Check(MaskedStore()).failure);
  const Result& result = oracle.Check(MaskedStore());
  ASSERT_TRUE(result.failure);
  EXPECT_EQ(triage.Examine(0, MaskedStore(), result).finding.value().status, kUnconfirmed);
}

TEST(Corpus, ACrashFileBecomesATestThatIsRedWithTheFaultAndGreenWithout) {
  const std::string crash_file = testing::TempDir() + "crash-0123";
  const std::string folder = testing::TempDir() + "corpus";
  faulty::Install(kSegfaultsOnCopies);
  Checker with_fault;
  faulty::Install({});
  Checker fixed;
  std::string bytes;
  ir::Encode(FailingCases(with_fault, 1).at(0), bytes);
  ir::WriteFileAtomically(crash_file, bytes);

  const ir::Case reduced = Reduce(with_fault, ir::ReadCase(crash_file)).value().test_case;
  const Entry regression =
      ReadEntry(Promote(with_fault, reduced, Shelf::kRegressions, folder, "").path);
  EXPECT_FALSE(Promote(with_fault, reduced, Shelf::kRegressions, folder, "").is_new);
  EXPECT_EQ(Judge(with_fault, regression, Shelf::kRegressions).outcome,
            Judgement::Outcome::kBroken);
  EXPECT_EQ(Judge(fixed, regression, Shelf::kRegressions).outcome, Judgement::Outcome::kHolds);

  Entry known = ReadEntry(Promote(with_fault, reduced, Shelf::kKnown, folder, "").path);
  EXPECT_EQ(Judge(with_fault, known, Shelf::kKnown).outcome, Judgement::Outcome::kHolds);
  EXPECT_EQ(Judge(fixed, known, Shelf::kKnown).outcome, Judgement::Outcome::kBroken);
  EXPECT_THROW(Promote(fixed, reduced, Shelf::kKnown, folder, ""), ir::InputError);
  known.test_case.pipeline[0].name = "absent:pass";
  EXPECT_EQ(Judge(fixed, known, Shelf::kKnown).outcome, Judgement::Outcome::kSkipped);
}

}  // namespace
}  // namespace passdiff::fuzz
