// One test for each file of corpus/regressions and corpus/known.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "fuzz/triage/promote.h"
#include "ir/case_file.h"

namespace passdiff::fuzz {
namespace {

std::vector<std::string> FilesOf(Shelf shelf) {
  const std::string folder = "corpus/" + std::string(ir::NameOf(shelf));
  return std::filesystem::exists(folder) ? ListEntryFiles(folder) : std::vector<std::string>();
}

std::string TestName(const testing::TestParamInfo<std::string>& info) {
  std::string name = std::filesystem::path(info.param).stem();
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name + "_" + std::to_string(info.index);
}

void Expect(const std::string& path, Shelf shelf) {
  Checker checker;
  const Judgement judgement = Judge(checker, ReadEntry(path), shelf);
  if (judgement.outcome == Judgement::Outcome::kSkipped) GTEST_SKIP() << judgement.reason;
  EXPECT_EQ(judgement.outcome, Judgement::Outcome::kHolds) << path << ": " << judgement.reason;
}

using Regression = testing::TestWithParam<std::string>;
TEST_P(Regression, Passes) { Expect(GetParam(), Shelf::kRegressions); }
INSTANTIATE_TEST_SUITE_P(Corpus, Regression, testing::ValuesIn(FilesOf(Shelf::kRegressions)),
                         TestName);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Regression);

using Known = testing::TestWithParam<std::string>;
TEST_P(Known, StillFails) { Expect(GetParam(), Shelf::kKnown); }
INSTANTIATE_TEST_SUITE_P(Corpus, Known, testing::ValuesIn(FilesOf(Shelf::kKnown)), TestName);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Known);

TEST(Corpus, EverySeedOpens) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("corpus/seeds")) {
    if (entry.is_directory()) continue;
    EXPECT_FALSE(ir::ReadCase(entry.path()).pipeline.empty()) << entry.path();
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Corpus, BuildsInEveryKnownEntryAndTheCausesThatTheyName) {
  const std::vector<Entry> entries = ReadKnownEntries({});
  EXPECT_EQ(entries.size(), FilesOf(Shelf::kKnown).size());
  for (const Entry& entry : entries) {
    EXPECT_EQ(std::ranges::count(entries, entry.CauseName(), &Entry::name), 1) << entry.name;
  }
}

TEST(Corpus, AnEntryHasOneOfTheSetsOfTraitsThatItStates) {
  for (const Entry& entry : ReadKnownEntries({})) {
    const std::vector<Traits> stated = entry.StatedTraits();
    const Traits own = TraitsOf(entry.test_case);
    EXPECT_TRUE(
        stated.empty() ||
        std::ranges::any_of(stated, [&](const Traits& traits) { return (traits & ~own).none(); }))
        << entry.name << " has " << Describe(own);
  }
}

}  // namespace
}  // namespace passdiff::fuzz
