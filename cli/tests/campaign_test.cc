// `fuzz`, `merge` and `report`.
#include <set>

#include "cli/tests/fixture.h"

namespace passdiff::cli {
namespace {

using nlohmann::json;

const std::string kAnyEngine = " --size 30 --seed 1 --jobs 2";
const std::string kGuided = kAnyEngine + " --engine libfuzzer";
const std::string kRandom = kAnyEngine + " --engine random";
// Waits until the log of a run in the background names a saved case.
const std::string kAwaitFinding = "until grep -q 'findings/.*sir' log; do sleep 0.05; done; ";

std::set<std::string> IdsOf(const json& run) {
  std::set<std::string> ids;
  for (const json& finding : run["findings"]) ids.insert(finding["id"].get<std::string>());
  return ids;
}

using CampaignTest = ProgramTest;

class EngineTest : public ProgramTest, public testing::WithParamInterface<std::string> {};

TEST_P(EngineTest, RunsExactlyItsCasesPastCrashes) {
  const json run =
      Expect(1, "fuzz faulty:segfault builtin:dce --cases 300 --engine " + GetParam() + kAnyEngine);
  EXPECT_EQ(run["cases"], 300);
  EXPECT_GT(run["restarts"], 0);
  EXPECT_GT(run["passes"]["builtin:dce"]["changed"], 0);
  EXPECT_GT(run["edges"], 0);
  ASSERT_EQ(run["findings"].size(), 1);
  const json& finding = run["findings"][0];
  EXPECT_EQ(finding["pass"], "faulty:segfault");
  EXPECT_EQ(finding["kind"], "crash");
  EXPECT_EQ(finding["status"], "new");
  EXPECT_LE(finding["first_seen_seconds"], run["cpu_seconds"]);
  Expect(1, "check " + finding["file"].dump());
  EXPECT_EQ(Shell("cd " + run["out"].dump() + " && test ! -e engine-scratch").status, 0);
}

INSTANTIATE_TEST_SUITE_P(All, EngineTest, testing::Values("random", "libfuzzer", "afl"),
                         [](const auto& engine) { return engine.param; });

TEST_F(CampaignTest, ASeedRepeatsItsCasesHoweverTheyAreSplit) {
  const std::string fuzz =
      "fuzz builtin:dce builtin:lower_vars_to_ssa --cases 201 --size 30 "
      "--seed 5 --engine random";
  const json whole = Expect(0, fuzz + " --jobs 1");
  EXPECT_EQ(Expect(0, fuzz + " --jobs 3")["instructions"], whole["instructions"]);
  Expect(0, fuzz + " --shard 1/2 --out a");
  Expect(0, fuzz + " --shard 2/2 --out b");
  const json merged = Expect(0, "merge a b a --out all");
  for (const char* field : {"cases", "instructions", "passes"})
    EXPECT_EQ(merged[field], whole[field]);
}

TEST_F(CampaignTest, MergeKeepsEachFindingOnce) {
  const std::string fuzz = "fuzz faulty:assert --cases 200" + kRandom;
  const json shard = Expect(1, fuzz + " --shard 0/2 --out a");
  Expect(1, fuzz + " --shard 1/2 --out b");
  // One cause can have another id in another shard.
  Shell("cd b/findings; for x in sir txt json; do mv *.$x other.$x; done");
  const json merged = Expect(0, "merge a b --out all");
  ASSERT_EQ(merged["findings"].size(), 1);
  EXPECT_EQ(merged["findings"][0]["pass"], shard["findings"][0]["pass"]);
  Expect(1, "check " + merged["findings"][0]["file"].dump());
}

TEST_F(CampaignTest, APassThatNeverFiredIsNoSuccess) {
  const json run = Expect(3, "fuzz faulty:idle builtin:dce --cases 50" + kRandom);
  EXPECT_EQ(run["never_fired"], json({"faulty:idle"}));
  Expect(3, "fuzz faulty:idle,builtin:dce --cases 50" + kRandom);
}

TEST_F(CampaignTest, ADeathOutsideTheGuardsIsAFaultWithAReproducer) {
  const json run = Expect(3, "fuzz faulty:exit --cases 100 --out out" + kRandom);
  EXPECT_EQ(run["cases"], 100);
  EXPECT_GT(run["harness_faults"], 0);
  EXPECT_TRUE(run["findings"].empty());
  EXPECT_TRUE(Contains(Passdiff("check out/faults").out, "exited with status 7"));

  // A report has the faults of each shard's last run.
  Expect(0, "fuzz builtin:dce --cases 20 --out other" + kRandom);
  EXPECT_EQ(Passdiff("merge out other --out merged --json").json()["harness_faults"],
            run["harness_faults"]);
  Expect(0, "fuzz builtin:dce --cases 20 --out merged" + kRandom);
  EXPECT_EQ(Passdiff("merge out --out merged --json").json()["harness_faults"], 0);
  EXPECT_FALSE(Contains(Read("merged/junit.xml"), "<error"));
}

TEST_F(CampaignTest, OldBugsFailNothing) {
  const std::string fuzz = "fuzz faulty:assert --cases 100" + kRandom;
  Expect(1, fuzz + " --out first");
  EXPECT_EQ(Expect(0, fuzz + " --baseline \"$P\"")["findings"][0]["status"], "preexisting");
  EXPECT_EQ(Expect(0, fuzz + " --known first/findings")["findings"][0]["status"], "known");
}

TEST_F(CampaignTest, AnOldFindingBecomesKnownAlsoUnderAnotherId) {
  const std::string fuzz = "fuzz faulty:assert --out out" + kRandom;
  const std::string id = *IdsOf(Expect(1, fuzz + " --cases 100")).begin();
  Shell("cp -r out/findings known; cd out/findings; for x in sir txt json; do mv " + id +
        ".$x old.$x; done");
  const json run = Expect(0, fuzz + " --cases 1 --known known");
  EXPECT_TRUE(IdsOf(run).contains("old"));
}

TEST_F(CampaignTest, ResumingMarksFindingsAndMinimisesTheCorpus) {
  const std::string fuzz = "fuzz faulty:miscompile --out out" + kGuided;
  const json first = Expect(1, fuzz + " --fail-fast --time 10m");
  const json open = Expect(1, fuzz + " --cases 1");
  EXPECT_GE(IdsOf(open).count(*IdsOf(first).begin()), 1);

  Write("out/corpus/damaged", "no case");
  Write("out/corpus/newer.sir", "sir 99\n");
  const Outcome mended = Shell("FAULTY_IS_MENDED=1 \"$P\" " + fuzz + " --cases 200 --json");
  EXPECT_EQ(mended.status, 0) << mended.err;
  EXPECT_TRUE(Contains(mended.err, "corpus/damaged"));
  EXPECT_TRUE(Contains(mended.err, "version 99"));
  EXPECT_TRUE(mended.json()["findings"].empty());
  EXPECT_EQ(mended.json()["fixed"].size(), open["findings"].size());

  const auto count_files = [&] { return std::stoi(Shell("ls out/corpus | wc -l").out); };
  for (const char* seed : {"2", "3"}) {
    Shell("\"$P\" fuzz builtin:dce --engine libfuzzer --cases 100 --size 30 --out other" +
          std::string(seed) + " --seed " + seed + "; cp other*/corpus/* out/corpus");
  }
  const int before = count_files();
  Passdiff("fuzz builtin:dce --out out --cases 1");
  EXPECT_LT(count_files(), before);
}

TEST_F(CampaignTest, ASecondRunIsRefusedAndSigtermEndsWithAReport) {
  const Outcome outcome =
      Shell(": >log; \"$P\" fuzz faulty:assert --time 10m --out out" + kGuided + " >log 2>&1 & " +
            kAwaitFinding + "\"$P\" fuzz builtin:dce --out out; echo $?; kill $!; wait $!");
  EXPECT_EQ(outcome.out, "2\n");
  EXPECT_TRUE(Contains(outcome.err, "another run"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(Contains(Read("log"), "Result: 1 new (interrupted)"));
  EXPECT_EQ(Expect(0, "report out")["interrupted"], true);
  for (const char* report : {"out/report.html", "out/junit.xml"}) {
    EXPECT_TRUE(Contains(Read(report), "&lt;script&gt;"));
    EXPECT_FALSE(Contains(Read(report), "<script"));
  }
  EXPECT_TRUE(Contains(Read("out/report.md"), "&lt;script&gt;\\|\\`"));
}

TEST_F(CampaignTest, ASignalEndsTheWaitForASilentBaseline) {
  Write("silent", "#!/bin/sh\n: >started\nexec sleep 600\n");
  const Outcome outcome = Shell(
      "chmod +x silent; \"$P\" fuzz builtin:dce --baseline ./silent & "
      "until [ -e started ]; do sleep 0.05; done; kill $!; wait $!");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(Contains(outcome.err, "interrupted"));
}

TEST_F(CampaignTest, KeepsSpeedAndMemoryOverTime) {
  const json run = Expect(0, "fuzz builtin:dce --cases 50 --out out" + kRandom);
  EXPECT_EQ(run["interrupted"], false);
  EXPECT_EQ(run["timeline"].back()["cases"], 50);
  EXPECT_GT(run["timeline"].back()["memory_bytes"], 0);
  EXPECT_EQ(Expect(0, "report out")["timeline"], run["timeline"]);
}

// `cat` returns only once every process of the run has let go of the pipe.
TEST_F(CampaignTest, AKilledRunLeavesItsFindingsAndNoProcess) {
  Shell("mkfifo pipe; : >log; cat pipe >log & \"$P\" fuzz faulty:assert --time 10m --out out" +
        kGuided + " >pipe 2>&1 & " + kAwaitFinding + "kill -9 $!; wait");
  const json report = Expect(0, "report out");
  ASSERT_EQ(report["findings"].size(), 1);
  EXPECT_EQ(IdsOf(Expect(1, "fuzz faulty:assert --cases 1 --out out")), IdsOf(report));
}

TEST_F(CampaignTest, AFullDiskLosesNoFinding) {
  Expect(0, "fuzz builtin:dce --cases 50 --out out" + kRandom);
  const Outcome full = Shell("(ulimit -f 0; \"$P\" fuzz faulty:assert --cases 100 --out out" +
                             kRandom + " 2>&1; echo status $?) | cat");
  EXPECT_TRUE(Contains(full.out, "could not be saved"));
  EXPECT_TRUE(Contains(full.out, "pipeline faulty:assert"));
  EXPECT_TRUE(Contains(full.out, "status 1"));
  EXPECT_EQ(Expect(0, "report out")["cases"], 50);
}

TEST_F(CampaignTest, ANumberThatIsNoCountIsDamage) {
  Expect(0, "fuzz builtin:dce --cases 50 --out out" + kRandom);
  json campaign = json::parse(Read("out/campaign.json"));
  for (const char* number : {"3e73", "-5"}) {
    campaign["runs"][0]["cases"] = json::parse(number);
    Write("out/campaign.json", campaign.dump());
    const Outcome outcome = Passdiff("report out --json");
    EXPECT_TRUE(Contains(outcome.err, "neither a count nor a time")) << number;
    EXPECT_EQ(outcome.json()["cases"], 0) << number;
  }
}

TEST_F(CampaignTest, RefusesFoldersThatAreNotItsOwn) {
  Write("report.md", "mine");
  Expect(2, "fuzz builtin:dce --cases 1 --out .");
  EXPECT_EQ(Read("report.md"), "mine");
  Write("campaign.json", R"({"format": 99})");
  EXPECT_TRUE(Contains(Expect(2, "fuzz builtin:dce --cases 1 --out .")["error"], "version 99"));
}

}  // namespace
}  // namespace passdiff::cli
