#include "fuzz/campaign/runner.h"

#include <fmt/core.h>
#include <unistd.h>

#include "fuzz/campaign/record_json.h"
#include "fuzz/process/child.h"
#include "fuzz/process/message.h"
#include "ir/case_file.h"
#include "ir/input_error.h"
#include "ir/text.h"

namespace passdiff::fuzz {
namespace {

using Phase = Job::Phase;
using Source = Recipe::Source;

// The oracle checks loading and reading back for a case that fails. One in so many others get it.
constexpr uint64_t kRoundTripPeriod = 64;
// The random engine is not steered by coverage. It offers one case in so many to the corpus.
constexpr uint64_t kCoveragePeriod = 16;

bool IsOld(const Recipe& recipe) { return recipe.source >= Source::kOldFinding; }

std::string_view Activity(Phase phase) {
  if (phase == Phase::kMaking) return "making a case";
  return phase == Phase::kChecking ? "checking a case" : "examining a failure";
}

}  // namespace

Runner::Runner(RunState& state, unsigned job)
    : state_(state),
      number_(job),
      job_(state.jobs[job]),
      recipe_(job_.recipe),
      breeder_(state.options.targets, state.options.size, state.options.seeds),
      schedule_(state.Accounts(job)),
      tallier_(state, job) {}

void Runner::CatchUp() noexcept {
  if (job_.phase != Phase::kIdle) Retry();
  const size_t findings = state_.old_findings.size();
  for (;;) {
    ExitIfDue();
    const uint64_t next = state_.flags->next_old++;
    if (next >= findings + state_.old_corpus.size()) return;
    recipe_ = {.source = next < findings ? Source::kOldFinding : Source::kOldCorpusFile,
               .index = static_cast<uint32_t>(next < findings ? next : next - findings)};
    Replay();
  }
}

void Runner::CheckNextInSequence() {
  const uint64_t index = ClaimCase();
  const uint64_t seed = state_.options.seed;
  const uint64_t targets = state_.options.targets.size();
  // Each round has every target once, and starts elsewhere, so that every shard meets them all.
  const uint64_t start = ir::Mix(~seed, index / targets) % targets;
  recipe_ = {.index = static_cast<uint32_t>((start + index) % targets),
             .seed = ir::Mix(seed, index)};
  Make();
  const bool is_sampled = recipe_.seed % kCoveragePeriod == 0;
  if (is_sampled) ClearCounters();
  const Result& result = Check(/*may_be_kept=*/is_sampled);
  if (is_sampled && result.verdict == Verdict::kOk) state_.corpus.Offer(breeder_.Encode());
  Judge(result);
  Finish(result);
}

std::string_view Runner::Propose(std::string_view parent, std::string_view other) {
  const double start = WallSeconds();
  const CampaignOptions& options = state_.options;
  const uint64_t stream = ir::Mix(ir::Mix(options.seed, options.shard.remainder), number_);
  recipe_ = {.index = schedule_.Neediest(), .seed = ir::Mix(stream, job_.proposals++)};
  if (Breeder::PrefersMutant(recipe_.seed)) {
    job_.parent.set(parent);
    job_.other.set(other);
    recipe_.source = Source::kMutant;
  }
  Make();
  proposed_ = breeder_.Encode();
  Enter(Phase::kIdle);
  proposing_seconds_ = WallSeconds() - start;
  return proposed_;
}

bool Runner::CheckProposed() {
  ClaimCase();
  const double start = WallSeconds();
  ClearCounters();
  const Result& result = Check();
  const bool is_sound = result.verdict == Verdict::kOk && proposed_.size() <= kMaxEngineBytes;
  const bool gained = is_sound && state_.corpus.Offer(proposed_);
  schedule_.Charge(target_, proposing_seconds_ + WallSeconds() - start, gained);
  Judge(result);
  if (!is_sound) ClearCounters();
  Finish(result);
  return is_sound;
}

void Runner::Enter(Phase phase) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  job_.phase.store(phase, std::memory_order_release);
  job_.heartbeat.store(job_.heartbeat.load(kRelaxed) + 1, kRelaxed);
}

void Runner::ExitIfDue() const {
  if (state_.stopping() || job_.is_worn) _exit(0);
}

uint64_t Runner::ClaimCase() {
  ExitIfDue();
  const CampaignOptions& options = state_.options;
  const uint64_t index = state_.flags->next_case++ * options.shard.count + options.shard.remainder;
  if (options.cases && index >= *options.cases) {
    job_.out_of_cases = true;
    _exit(0);
  }
  return index;
}

// False if there is nothing to check.
bool Runner::Make() {
  Enter(Phase::kMaking);
  if (IsOld(recipe_)) return LoadOld();
  target_ = recipe_.index;
  if (recipe_.source == Source::kMutant) {
    MakeMutant();
  } else {
    breeder_.Generate(recipe_.seed, target_);
  }
  return true;
}

// Or a fresh case of the recipe's target, where the parent is unfit or its target has had enough.
void Runner::MakeMutant() {
  const std::optional<uint32_t> target = breeder_.Adopt(job_.parent.get());
  if (target && schedule_.MayOvertake(*target, target_) &&
      breeder_.Mutate(recipe_.seed, *target, job_.other.get())) {
    target_ = *target;
  } else {
    breeder_.Generate(recipe_.seed, target_);
  }
}

bool Runner::LoadOld() {
  ir::Case& test_case = breeder_.test_case();
  try {
    if (recipe_.source == Source::kOldCorpusFile) {
      test_case = ir::ReadCase(state_.old_corpus[recipe_.index]);
      return breeder_.TargetOf(test_case.pipeline).has_value();
    }
    const FindingRecord& finding = state_.old_findings[recipe_.index];
    test_case = ir::Parse(finding.case_text, "findings/" + finding.id + ".sir");
    std::vector<passes::OpenStep> steps;
    passes::Bind(test_case.pipeline, steps);
    return true;
  } catch (const ir::InputError& error) {
    state_.Send(Event::kWarning, {fmt::format("skipped: {}", error.what())});
    return false;
  }
}

// Only a conclusive case is fit for the corpus, so one that may be kept is always interpreted.
const Result& Runner::Check(bool may_be_kept) {
  Enter(Phase::kChecking);
  const ir::Case& test_case = breeder_.test_case();
  instructions_ = test_case.shader.CountInstructions();
  OracleOptions options{.always_check_round_trip = recipe_.seed % kRoundTripPeriod == 0,
                        .interprets_only_if_changed = !may_be_kept};
  if (recipe_.source != Source::kOldFinding) options.fuel = FuelForBred(instructions_);
  return oracle_.Check(test_case, options);
}

void Runner::Judge(const Result& result) {
  if (!std::exchange(recipe_.counted, true)) Count(result, &breeder_.test_case());
  if (result.failure) Examine(result);
}

void Runner::Count(const Result& result, const ir::Case* test_case) {
  if (IsOld(recipe_)) {
    ++job_.totals.replayed;
    if (result.verdict != Verdict::kHarnessFault) return;
  } else {
    tallier_.CountCase(target_, instructions_, result);
  }
  if (result.verdict > Verdict::kFailed) tallier_.CountReason(result, test_case);
}

void Runner::Examine(const Result& result) {
  Enter(Phase::kTriaging);
  job_.runner_cpu_seconds = CpuSeconds();
  const double seen_seconds = state_.CpuSecondsOfJobs();
  Examination examination;
  try {
    examination = state_.triage.Examine(number_, breeder_.test_case(), result);
  } catch (const ir::InputError& error) {
    state_.Send(Event::kError, {error.what()});
    state_.Stop();
  } catch (const std::runtime_error& error) {
    tallier_.CountReason({.verdict = Verdict::kHarnessFault, .reason = error.what()},
                         &breeder_.test_case());
  }
  if (!examination.id.empty()) state_.hits.Add(FindingKey(examination.id));
  if (recipe_.source == Source::kOldFinding && !examination.id.empty()) {
    state_.Send(Event::kRegrouped, {AsField(recipe_.index), examination.id});
  }
  if (!examination.finding) return;

  const Finding& finding = *examination.finding;
  const FindingRecord record{.id = finding.id,
                             .pass = finding.pass,
                             .kind = finding.kind,
                             .status = finding.status,
                             .known_as = finding.known_as,
                             .instructions = finding.instructions,
                             .first_seen_seconds = seen_seconds,
                             .explanation = finding.explanation};
  state_.Send(Event::kFinding, {PrintFinding(record), ir::Print(finding.test_case)});
  if (state_.options.fail_fast && record.fails_run()) state_.Stop();
}

void Runner::Finish(const Result& result) {
  job_.deaths = 0;
  Enter(Phase::kIdle);
  if (result.taints) _exit(0);
}

// Checks the recipe's case outside any engine.
void Runner::Replay() {
  if (!Make()) return Finish({});
  ClearCounters();
  const Result& result = Check();
  const bool passes = result.verdict == Verdict::kOk;
  if (recipe_.source == Source::kOldCorpusFile && passes) {
    state_.is_redundant[recipe_.index] = !state_.corpus.Offer(breeder_.Encode());
  } else if (recipe_.source == Source::kOldFinding && (passes || result.failure)) {
    state_.Send(Event::kReplayed, {AsField(recipe_.index), AsField(!passes)});
  }
  if (job_.deaths > 0) ++job_.totals.unrepeated;
  Judge(result);
  Finish(result);
}

// A death outside the guards may come from what a pass did to the heap in an earlier case. It is a
// fault of the harness only if the case also kills a fresh process.
void Runner::Retry() {
  if (++job_.deaths == 1) return Replay();
  const Phase phase = job_.phase;
  const Result fault{
      .verdict = Verdict::kHarnessFault,
      .reason = fmt::format("a worker {} while {}", job_.last_death.get(), Activity(phase))};
  const bool has_case = phase != Phase::kMaking && Make();
  if (!has_case && !IsOld(recipe_)) target_ = recipe_.index;
  const ir::Case* test_case = has_case ? &breeder_.test_case() : nullptr;
  if (std::exchange(recipe_.counted, true)) {
    tallier_.CountReason(fault, test_case);
  } else {
    Count(fault, test_case);
  }
  Finish(fault);
}

}  // namespace passdiff::fuzz
