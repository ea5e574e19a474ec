// What the processes of one run have in common. The supervisor makes it before it forks.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fuzz/campaign/options.h"
#include "fuzz/campaign/record.h"
#include "fuzz/engines/corpus.h"
#include "fuzz/engines/limits.h"
#include "fuzz/engines/schedule.h"
#include "fuzz/process/shared.h"

namespace passdiff::fuzz {

// All that it takes to make a job's current case again.
struct Recipe {
  enum class Source : uint8_t { kGenerated, kMutant, kOldFinding, kOldCorpusFile };

  Source source = Source::kGenerated;
  uint32_t index = 0;  // Of the target, the finding or the file.
  uint64_t seed = 0;
  bool counted = false;
};

// The part of a job that outlives its processes. Only that job writes it. The supervisor's view of
// the counts may lag until the job has ended.
struct Job {
  enum class Phase : uint8_t { kIdle, kMaking, kChecking, kTriaging };

  std::atomic<Phase> phase;
  std::atomic<uint64_t> heartbeat;  // Changes with each phase.
  std::atomic<bool> is_worn;        // The runner is to make way for a fresh one.
  std::atomic<bool> out_of_cases;
  Recipe recipe;
  unsigned deaths;  // Over the current case.
  uint64_t proposals;
  Tally tally;
  Totals totals;
  std::atomic<double> ended_cpu_seconds;   // Of earlier keepers.
  std::atomic<double> keeper_cpu_seconds;  // With its engine and its earlier runners.
  std::atomic<double> runner_cpu_seconds;

  EngineBytes last_death;  // How the last runner ended.
  EngineBytes parent;      // Of a mutant.
  EngineBytes other;
};

// What a job tells the supervisor. The fields that follow the kind are in brackets.
enum class Event : uint8_t {
  kFinding,    // (its stored form, its case)
  kReplayed,   // (the position of an old finding, whether it still fails)
  kRegrouped,  // (the position of an old finding, the id of the finding that it now belongs to)
  kReason,     // (the verdict, the reason, a case or nothing), the first time that it occurs
  kWarning,    // (the text)
  kError,      // (the text), which ends the run
};

uint64_t ReasonKey(Verdict verdict, std::string_view reason);
uint64_t FindingKey(std::string_view id);

class RunState {
 public:
  RunState(const CampaignOptions& run_options, std::vector<FindingRecord> findings,
           std::vector<std::string> corpus_files, std::string scratch);

  // Each of these has one element a pass, or a target.
  std::span<Tally> PassTallies(unsigned job) const;
  std::span<Tally> TargetTallies(unsigned job) const;
  std::span<Schedule::Account> Accounts(unsigned job) const;
  size_t IndexOf(const passes::Pass& pass) const;

  void Send(Event event, std::initializer_list<std::string_view> fields);
  // Asks every job to finish.
  void Stop();
  bool stopping() const { return flags->stop.load(std::memory_order_relaxed); }
  // Of all jobs and triage, since fuzzing began.
  double CpuSecondsOfJobs() const;

  struct Flags {
    alignas(64) std::atomic<bool> stop;
    std::atomic<bool> lost_event;
    alignas(64) std::atomic<uint64_t> next_case;
    std::atomic<uint64_t> next_old;  // Counts through the old findings, then the corpus files.
  };

  const CampaignOptions& options;
  const std::vector<FindingRecord> old_findings;
  const std::vector<std::string> old_corpus;
  const std::string scratch_folder;
  const std::vector<const passes::Pass*> passes;  // All of this build, by address.

  Triage triage;
  SharedArray<Flags> flags{1};
  SharedArray<Job> jobs;
  SharedArray<bool> is_redundant;  // For each old corpus file.
  Corpus corpus;
  SharedCounts reasons{1024};
  SharedCounts hits{4096};
  SharedLog events{/*max_records=*/1 << 16, /*max_bytes=*/256 << 20};

 private:
  const double triage_start_seconds_;
  SharedArray<Tally> pass_tallies_;
  SharedArray<Tally> target_tallies_;
  SharedArray<Schedule::Account> accounts_;
};

}  // namespace passdiff::fuzz
