#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "corpus/builtin/expectation.h"
#include "fuzz/generate/generator.h"
#include "fuzz/oracle/oracle.h"
#include "ir/case_file.h"
#include "ir/text.h"
#include "passes/ir_compiler.h"
#include "passes/registry.h"

namespace passdiff::corpus {
namespace {

std::span<const passes::Pass> BuiltinPasses() { return passes::FindCompiler("builtin")->passes(); }

std::string ShortName(std::string_view name) {
  return std::string(name.substr(name.find(':') + 1));
}

// The built-in rows as `idle:NAME`, with passes that do nothing.
passes::Compiler& IdleCompiler() {
  static std::deque<std::string> names;
  static passes::IrCompiler compiler("idle", [] {
    std::vector<passes::Pass> rows(BuiltinPasses().begin(), BuiltinPasses().end());
    for (passes::Pass& row : rows) {
      row.name = names.emplace_back("idle:" + ShortName(row.name));
      row.run = [](passes::Compiler&, const passes::Arguments&) { return false; };
    }
    return rows;
  }());
  return compiler;
}

std::string Describe(const fuzz::Result& result) {
  const std::string verdict(ir::NameOf(result.verdict));
  if (!result.failure) return verdict + " " + result.reason;
  return verdict + ": " + result.failure->site + ": " + result.failure->detail;
}

class BuiltinFile : public testing::TestWithParam<std::string> {};

TEST_P(BuiltinFile, MeetsItsExpectation) {
  ir::Case test_case = ir::ReadCase(GetParam());
  const auto note = std::ranges::find(test_case.notes, "expected", &ir::KeyValue::key);
  ASSERT_NE(note, test_case.notes.end()) << "bazel run //corpus/builtin:update writes the note";
  const bool fires = note->value != kUnchanged;
  EXPECT_EQ(ActualResult(test_case), note->value);
  // The name says whether the pass must fire, so that an update cannot turn a test around.
  EXPECT_EQ(fires, GetParam().find("/stays_") == std::string::npos);

  fuzz::Oracle oracle;
  const fuzz::Result& result = oracle.Check(test_case, {.verbose = true});
  EXPECT_EQ(result.verdict, fuzz::Verdict::kOk) << Describe(result);
  EXPECT_TRUE(result.compared);
  if (!fires) return;

  passes::AddCompiler(IdleCompiler());
  test_case.pipeline.back().name = "idle:" + ShortName(test_case.pipeline.back().name);
  const fuzz::Result& idle = oracle.Check(test_case);
  ASSERT_TRUE(idle.failure) << "a pass that does nothing passes";
  EXPECT_EQ(idle.failure->kind, fuzz::FailureKind::kContract);
}

std::string TestName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param.substr(std::string_view("corpus/builtin/").size());
  name.resize(name.rfind('.'));
  std::ranges::replace(name, '/', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(All, BuiltinFile, testing::ValuesIn(BuiltinTestFiles()), TestName);

TEST(Builtin, EveryPassHasFilesWhereItFiresAndWhereItMustNot) {
  const std::vector<std::string> files = BuiltinTestFiles();
  for (const passes::Pass& pass : BuiltinPasses()) {
    const auto count = [&](const std::string& prefix) {
      return std::ranges::count_if(files, [&](const std::string& file) {
        return file.starts_with("corpus/builtin/" + ShortName(pass.name) + "/" + prefix);
      });
    };
    EXPECT_GT(count("stays_"), 0) << pass.name;
    EXPECT_GT(count(""), count("stays_")) << pass.name;
  }
}

TEST(Builtin, GeneratedCasesPassAndMakeEachPassFire) {
  constexpr unsigned kCases = 200;
  const std::vector<std::string> arguments = {"builtin"};
  fuzz::Generator generator;
  fuzz::Oracle oracle;
  ir::Case test_case;
  for (const passes::Target& target : passes::ParseTargets(arguments, /*with_pipelines=*/true)) {
    unsigned fired = 0;
    for (unsigned seed = 0; seed < kCases; ++seed) {
      generator.Generate(seed, target, fuzz::kDefaultSize, test_case);
      const fuzz::Result& result = oracle.Check(test_case, {.verbose = true});
      ASSERT_TRUE(result.verdict == fuzz::Verdict::kOk ||
                  result.verdict == fuzz::Verdict::kInconclusive)
          << Describe(result) << "\n"
          << ir::Print(test_case);
      if (result.compared && std::ranges::any_of(result.steps, &fuzz::StepRecord::changed)) ++fired;
    }
    EXPECT_GT(fired, kCases * 3 / 10) << target.name;
  }
}

}  // namespace
}  // namespace passdiff::corpus
