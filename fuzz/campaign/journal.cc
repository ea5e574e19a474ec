#include "fuzz/campaign/journal.h"

#include <algorithm>
#include <limits>

#include "fuzz/campaign/record_json.h"
#include "fuzz/process/child.h"
#include "fuzz/process/memory.h"
#include "fuzz/process/message.h"
#include "ir/text.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

// A run's first second fills the corpus with thousands of files, and the supervisor must still keep
// the time.
constexpr double kCorpusSecondsPerUpdate = 0.1;
constexpr double kLongestSampleSeconds = 300;

bool IsOnePass(const passes::Target& target) {
  return target.steps.size() == 1 && target.name == target.steps.front().step.pass->name;
}

// What the user named and no case fired: a target, or a pass that is spelled out in a chain.
std::vector<std::string> NeverFired(const CampaignOptions& options, const RunRecord& run) {
  std::vector<std::string> names;
  const auto require = [&](const std::map<std::string, Tally>& tallies, const std::string& name) {
    const auto found = tallies.find(name);
    if (found != tallies.end() && found->second.changed > 0) return;
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const passes::Target& target : options.targets) {
    // A run in which nothing at all fired has tested nothing, whatever was named.
    if (!target.named && run.tally.changed > 0) continue;
    require(IsOnePass(target) ? run.passes : run.pipelines, target.name);
    if (target.steps.size() < 2) continue;
    for (const ir::PassCall& call : ir::ParsePipeline(target.name)) {
      if (run.passes.contains(call.name)) require(run.passes, call.name);
    }
  }
  return names;
}

}  // namespace

Journal::Journal(RunState& state, const CampaignFolder& folder, CampaignObserver& observer,
                 std::string run_id)
    : state_(state),
      folder_(folder),
      observer_(observer),
      record_(folder.earlier()),
      start_cpu_seconds_(CpuSeconds()),
      start_wall_seconds_(WallSeconds()) {
  for (RunRecord& run : record_.runs) run.resumed = true;
  record_.runs.push_back({.id = std::move(run_id),
                          .engine = std::string(ir::NameOf(state.options.engine)),
                          .seed = state.options.seed});
  for (const passes::Compiler* compiler : passes::Compilers()) {
    current().compilers[std::string(compiler->name())] = compiler->version();
  }
}

void Journal::Update() {
  for (; !state_.events[handled_events_].empty(); ++handled_events_) {
    const std::vector<std::string_view> fields = Unpack(state_.events[handled_events_]);
    Handle(FromField<Event>(fields[0]), std::span(fields).subspan(1));
  }
  GatherCounts();
  const std::vector<Sample>& timeline = run().timeline;
  if (timeline.empty()) MeasureMemory();
  // Samples thin out as the run goes on, since coverage and findings level off.
  if (timeline.empty() || run().cpu_seconds > timeline.back().cpu_seconds * 1.1 ||
      WallSeconds() - start_wall_seconds_ > timeline.back().wall_seconds + kLongestSampleSeconds) {
    AddSample();
  }
  SaveCorpus(kCorpusSecondsPerUpdate);
}

void Journal::Save() {
  // The random engine takes in no entries, so only those that are still to be saved are needed.
  if (state_.options.engine == Engine::kRandom) {
    state_.corpus.Discard(SavesCorpus() ? saved_entries_ : state_.corpus.size());
  }
  MeasureMemory();
  TryWrite([&] { folder_.SaveRuns(record_.runs); });
}

CampaignRecord Journal::Close(bool interrupted) {
  Update();
  AddSample();
  current().interrupted = interrupted;
  if (state_.flags->lost_event) AddError("the run stopped at more findings than it can hold");
  current().never_fired = NeverFired(state_.options, run());
  // The corpus shrinks first, in case the disk is full.
  for (size_t i = 0; i < state_.old_corpus.size(); ++i) {
    if (state_.is_redundant[i]) TryWrite([&] { folder_.DropCorpusFile(state_.old_corpus[i]); });
  }
  PassOnStatuses();
  for (FindingRecord& finding : record_.findings) {
    const uint64_t hits = state_.hits[FindingKey(finding.id)];
    if (hits == 0) continue;
    finding.hits = hits;
    const bool is_saved = !unsaved_.contains(finding.id);
    TryWrite([&] { is_saved ? folder_.SaveStatus(finding) : folder_.SaveFinding(finding); });
  }
  SaveCorpus(std::numeric_limits<double>::infinity());
  WriteAtCostOfCorpus([&] { folder_.SaveRuns(record_.runs); });
  SortFindings(record_.findings);
  return record_;
}

void Journal::AddError(const std::string& text) {
  if (std::ranges::count(run().errors, text) != 0) return;
  current().errors.push_back(text);
  observer_.Warn(text);
}

void Journal::Handle(Event event, std::span<const std::string_view> fields) {
  switch (event) {
    case Event::kFinding: {
      FindingRecord finding = ParseFinding(fields[0], "a worker's finding");
      finding.case_text = fields[1];
      finding.last_run = run().id;
      return AddFinding(std::move(finding));
    }
    case Event::kReplayed:
      return MarkReplayed(state_.old_findings[FromField<uint32_t>(fields[0])].id,
                          FromField<bool>(fields[1]));
    case Event::kRegrouped:
      regrouped_[state_.old_findings[FromField<uint32_t>(fields[0])].id] = fields[1];
      return;
    case Event::kReason:
      return AddReason(FromField<Verdict>(fields[0]), fields[1], fields[2]);
    case Event::kWarning:
      return observer_.Warn(fields[0]);
    case Event::kError:
      return AddError(std::string(fields[0]));
  }
}

void Journal::AddFinding(FindingRecord finding) {
  const auto old = std::ranges::find(record_.findings, finding.id, &FindingRecord::id);
  const bool is_old = old != record_.findings.end();
  const FindingRecord& stored = (is_old ? *old : record_.findings.emplace_back()) =
      std::move(finding);
  const bool saved = WriteAtCostOfCorpus([&] { folder_.SaveFinding(stored); });
  if (!saved) unsaved_.insert(stored.id);
  observer_.Announce(stored, {.is_old = is_old, .saved = saved});
}

void Journal::MarkReplayed(const std::string& id, bool still_fails) {
  FindingRecord& finding = *std::ranges::find(record_.findings, id, &FindingRecord::id);
  // That an unconfirmed case passes says nothing new, and a finding met in this run is open.
  const bool fixed = !still_fails && finding.status != FindingStatus::kUnconfirmed &&
                     state_.hits[FindingKey(id)] == 0;
  if (std::exchange(finding.fixed, fixed) == fixed) return;
  finding.last_run = run().id;
  TryWrite([&] { folder_.SaveFinding(finding); });
  if (fixed) observer_.Announce(finding, {.is_old = true, .saved = true});
}

// An old finding may now count for another one, such as a bug that has since become known.
void Journal::PassOnStatuses() {
  for (const auto& [id, cause_id] : regrouped_) {
    const auto cause = std::ranges::find(record_.findings, cause_id, &FindingRecord::id);
    if (id == cause_id || cause == record_.findings.end() || cause->last_run != run().id) continue;
    FindingRecord& finding = *std::ranges::find(record_.findings, id, &FindingRecord::id);
    finding.status = cause->status;
    finding.known_as = cause->known_as;
    finding.last_run = run().id;
    TryWrite([&] { folder_.SaveStatus(finding); });
  }
}

void Journal::AddReason(Verdict verdict, std::string_view text, std::string_view case_text) {
  Reason reason{.verdict = verdict, .text = std::string(text)};
  if (!case_text.empty()) TryWrite([&] { reason.file = folder_.SaveFault(text, case_text); });
  if (verdict == Verdict::kHarnessFault) {
    observer_.Warn("fault of the harness: " + reason.text +
                   (reason.file.empty() ? "" : "\n  " + folder_.path() + "/" + reason.file));
  }
  current().reasons.push_back(std::move(reason));
}

void Journal::GatherCounts() {
  RunRecord& run = current();
  const TriageCounts triage = state_.triage.counts();
  run.cpu_seconds = state_.CpuSecondsOfJobs() + CpuSeconds() - start_cpu_seconds_;
  run.triage_seconds = triage.cpu_seconds;
  run.tally = {};
  run.totals = {.put_aside = triage.put_aside};
  run.passes.clear();
  run.pipelines.clear();
  for (unsigned job = 0; job < state_.options.jobs(); ++job) {
    run.tally += state_.jobs[job].tally;
    run.totals += state_.jobs[job].totals;
    for (size_t i = 0; i < state_.passes.size(); ++i) {
      const Tally& tally = state_.PassTallies(job)[i];
      if (tally.cases + tally.failed > 0) run.passes[std::string(state_.passes[i]->name)] += tally;
    }
    for (size_t i = 0; i < state_.options.targets.size(); ++i) {
      const passes::Target& target = state_.options.targets[i];
      if (IsOnePass(target)) {
        run.passes.try_emplace(target.name);
      } else {
        run.pipelines[target.name] += state_.TargetTallies(job)[i];
      }
    }
  }
  for (Reason& reason : run.reasons) {
    reason.cases = state_.reasons[ReasonKey(reason.verdict, reason.text)];
  }
}

void Journal::MeasureMemory() {
  const uint64_t sum = mean_memory_bytes_ * memory_readings_ + MemoryOfProcessTree();
  mean_memory_bytes_ = sum / ++memory_readings_;
}

void Journal::AddSample() {
  current().timeline.push_back({run().cpu_seconds, run().tally.cases,
                                state_.corpus.coverage().CountEdges(), record_.findings.size(),
                                WallSeconds() - start_wall_seconds_, mean_memory_bytes_});
  memory_readings_ = 0;
}

// What room there is on a disk that has been full is for findings.
bool Journal::SavesCorpus() const { return state_.options.saves_corpus && !has_write_error_; }

void Journal::SaveCorpus(double seconds) {
  if (!SavesCorpus()) return;
  const double deadline = WallSeconds() + seconds;
  TryWrite([&] {
    for (; saved_entries_ < state_.corpus.size() && WallSeconds() < deadline; ++saved_entries_) {
      if (const auto file = folder_.SaveCorpusEntry(state_.corpus[saved_entries_]->bytes)) {
        added_corpus_files_.push_back(*file);
      }
    }
  });
}

bool Journal::WriteAtCostOfCorpus(const std::function<void()>& write) {
  for (size_t batch = 4; !TryWrite(write); batch *= 2) {
    if (added_corpus_files_.empty()) return false;
    for (size_t i = 0; i < batch && !added_corpus_files_.empty(); ++i) {
      TryWrite([&] { folder_.DropCorpusFile(added_corpus_files_.back()); });
      added_corpus_files_.pop_back();
    }
  }
  return true;
}

bool Journal::TryWrite(const std::function<void()>& write) {
  try {
    write();
    return true;
  } catch (const ir::InputError& error) {
    if (!std::exchange(has_write_error_, true)) AddError(error.what());
    return false;
  }
}

}  // namespace passdiff::fuzz
