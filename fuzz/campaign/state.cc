#include "fuzz/campaign/state.h"

#include <algorithm>

#include "fuzz/process/message.h"
#include "ir/bits.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

// Spare rows keep two jobs' counters out of one cache line.
constexpr size_t kPadding = 8;

std::vector<const passes::Pass*> AllPasses() {
  std::vector<const passes::Pass*> all;
  for (const passes::Compiler* compiler : passes::Compilers()) {
    for (const passes::Pass& pass : compiler->passes()) all.push_back(&pass);
  }
  std::ranges::sort(all);
  return all;
}

template <typename T>
std::span<T> RowsOf(const SharedArray<T>& array, unsigned job, size_t count) {
  return array.span().subspan(job * (count + kPadding), count);
}

}  // namespace

uint64_t ReasonKey(Verdict verdict, std::string_view reason) {
  return ir::Mix(static_cast<uint64_t>(verdict), reason);
}

uint64_t FindingKey(std::string_view id) { return ir::Mix(0, id); }

RunState::RunState(const CampaignOptions& run_options, std::vector<FindingRecord> findings,
                   std::vector<std::string> corpus_files, std::string scratch)
    : options(run_options),
      old_findings(std::move(findings)),
      old_corpus(std::move(corpus_files)),
      scratch_folder(std::move(scratch)),
      passes(AllPasses()),
      triage(options.triage),
      jobs(options.jobs()),
      is_redundant(old_corpus.size()),
      triage_start_seconds_(triage.counts().outside_cpu_seconds),
      pass_tallies_(options.jobs() * (passes.size() + kPadding)),
      target_tallies_(options.jobs() * (options.targets.size() + kPadding)),
      accounts_(options.jobs() * (options.targets.size() + kPadding)) {}

std::span<Tally> RunState::PassTallies(unsigned job) const {
  return RowsOf(pass_tallies_, job, passes.size());
}

std::span<Tally> RunState::TargetTallies(unsigned job) const {
  return RowsOf(target_tallies_, job, options.targets.size());
}

std::span<Schedule::Account> RunState::Accounts(unsigned job) const {
  return RowsOf(accounts_, job, options.targets.size());
}

size_t RunState::IndexOf(const passes::Pass& pass) const {
  return std::ranges::lower_bound(passes, &pass) - passes.begin();
}

void RunState::Send(Event event, std::initializer_list<std::string_view> fields) {
  if (events.Append(Pack({AsField(event)}) + Pack(fields))) return;
  flags->lost_event = true;
  Stop();
}

void RunState::Stop() {
  flags->stop = true;
  triage.Hurry();
}

double RunState::CpuSecondsOfJobs() const {
  double seconds = triage.counts().outside_cpu_seconds - triage_start_seconds_;
  for (const Job& job : jobs.span()) {
    seconds += job.ended_cpu_seconds + job.keeper_cpu_seconds + job.runner_cpu_seconds;
  }
  return seconds;
}

}  // namespace passdiff::fuzz
