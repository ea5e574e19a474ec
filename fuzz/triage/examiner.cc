#include "fuzz/triage/examiner.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "fuzz/triage/ablation.h"
#include "ir/bits.h"
#include "ir/input_error.h"
#include "ir/verify.h"

namespace passdiff::fuzz {
namespace {

using enum FindingStatus;

// A reduction that takes this long, as that of a hang may, keeps what it has.
constexpr double kLongestReductionSeconds = 10;
// Enough for most to finish. One that does not may be taken for a new cause.
constexpr double kHurriedReductionSeconds = 0.2;
// Taking a trait away may leave a loop endless.
constexpr uint64_t kProbeFuelPerInstruction = 256;

bool FailsIdentically(const Report& a, const Report& b) {
  return a.failed() && b.failed() && a.pass == b.pass && a.kind == b.kind && a.site == b.site &&
         a.mismatch == b.mismatch;
}

// A build that lacks one of the case's passes does not fail it.
Report CheckIfPossible(Checker& checker, const ir::Case& test_case,
                       const CheckRequest& request = {}) {
  try {
    return checker.Check(test_case, request);
  } catch (const ir::InputError& error) {
    return {.verdict = Verdict::kUnsupported, .reason = error.what()};
  }
}

// An entry is never reduced again here: in a build with a new bug, it would slip into that one.
std::vector<Signature> SignaturesOf(const Entry& entry, const Signature& own) {
  std::vector<Signature> signatures;
  for (const Traits& traits : entry.StatedTraits()) {
    signatures.push_back({own.family, own.group, traits});
  }
  if (signatures.empty()) signatures.push_back(own);
  return signatures;
}

Finding MakeFinding(const Cause& cause, ir::Case test_case, const Report& report) {
  Finding finding = {.id = cause.id,
                     .pass = report.pass,
                     .kind = report.kind,
                     .status = cause.status,
                     .known_as = cause.known_as};
  finding.instructions = test_case.shader.CountInstructions();
  const Depth depth = cause.status == kNew ? Depth::kFull : Depth::kBrief;
  finding.explanation = Explain(test_case, depth).value_or(Explanation{.summary = report.site});
  finding.test_case = std::move(test_case);
  return finding;
}

}  // namespace

const Cause* FindPossibleCause(std::span<const Cause> causes, const Traits& traits) {
  const auto found = std::ranges::find_if(causes, [&](const Cause& cause) {
    return cause.status != kUnconfirmed && (cause.signature.traits & ~traits).none();
  });
  return found == causes.end() ? nullptr : &*found;
}

bool HasTimeFor(const Ledger& ledger, const ir::Case& test_case, uint64_t family, Effort effort) {
  // A finding that is replayed must get its status, and takes little time.
  return LooksReduced(test_case) || ledger.CanAfford(family, effort);
}

Examination Examiner::Examine(ir::Case test_case, Report report, bool is_alone) {
  return baseline_ != nullptr ? AgainstBaseline(test_case, report)
                              : AgainstKnown(std::move(test_case), std::move(report), is_alone);
}

std::vector<Cause> Examiner::CausesOf(uint64_t family,
                                      std::initializer_list<FindingStatus> statuses) {
  std::vector<Cause> causes = ledger_.CausesIn(family);
  std::erase_if(
      causes, [&](const Cause& cause) { return std::ranges::count(statuses, cause.status) == 0; });
  // The most specific first.
  std::ranges::sort(causes, std::greater(), [](const Cause& cause) {
    return std::pair<size_t, std::string_view>(cause.signature.traits.count(), cause.id);
  });
  return causes;
}

Examination Examiner::AgainstBaseline(const ir::Case& test_case, const Report& report) {
  const uint64_t family = FamilyOf(report);
  const Report old = CheckIfPossible(*baseline_, test_case);
  const bool is_old = FailsIdentically(report, old);
  const std::vector<Cause> causes = CausesOf(family, {is_old ? kPreexisting : kNew});
  const Cause* likely = FindPossibleCause(causes, TraitsOf(test_case));
  // Old bugs are only listed, so they get the time that is left over.
  const bool promising = !is_old && !old.failed() && likely == nullptr;
  const bool is_first =
      causes.empty() && (is_old || promising) && CausesOf(family, {kUnconfirmed}).empty();
  const Effort effort =
      promising || (!is_old && causes.empty()) ? Effort::kUnexplained : Effort::kAudit;
  const bool has_time = HasTimeFor(ledger_, test_case, family, effort);
  if (!is_first && ((likely != nullptr && FamilyIsCause(report.kind)) || !has_time)) {
    return {.id = likely != nullptr ? likely->id : ""};
  }

  // Once the baseline passes a step of a new failure, it must pass every later one.
  bool baseline_fails = old.failed();
  const auto accept = [&](const ir::Case& step, const Report& own, const CheckRequest& request) {
    const Report theirs = CheckIfPossible(*baseline_, step, request);
    if (FailsIdentically(own, theirs) != is_old || (theirs.failed() && !baseline_fails))
      return false;
    baseline_fails = theirs.failed();
    return true;
  };
  std::optional<Reduced> reduced = ReduceInTime(test_case, {.accept = accept});
  if (!reduced) return FileUnconfirmed(test_case, report);
  // What both builds get wrong is no regression, even if the wrong values differ.
  for (unsigned i = 0; i < kFreshTries && !baseline_fails; ++i) {
    baseline_->Renew();
    baseline_fails = CheckIfPossible(*baseline_, reduced->test_case).failed();
  }
  return File(std::move(*reduced), baseline_fails ? kPreexisting : kNew);
}

Examination Examiner::AgainstKnown(ir::Case test_case, Report report, bool is_alone) {
  const uint64_t family = FamilyOf(report);
  LoadKnown(report.pass);
  const std::vector<Cause> causes = CausesOf(family, {kKnown, kNew});
  if (FamilyIsCause(report.kind)) {
    if (const Cause* cause = FindPossibleCause(causes, TraitsOf(test_case)))
      return FileUnder(*cause);
  } else if (!causes.empty() && !LooksReduced(test_case)) {
    Isolate(test_case, report, is_alone);
    const std::optional<Cause> cause = Attribute(test_case, report, causes);
    if (cause && !ledger_.CanAfford(family, Effort::kAudit)) return FileUnder(*cause);
  }
  const bool is_first = ledger_.CausesIn(family).empty();
  if (!is_first && !HasTimeFor(ledger_, test_case, family, Effort::kUnexplained)) return {};
  std::optional<Reduced> reduced = ReduceInTime(test_case);
  return reduced ? File(std::move(*reduced), kNew) : FileUnconfirmed(test_case, report);
}

// Makes causes of the entries that name the pass and still fail in this build. Each examiner does
// so before it judges a failure of the pass, unless another has finished doing it.
void Examiner::LoadKnown(const std::string& pass) {
  const std::string done = "loaded " + pass;
  if (ledger_.IsClaimed(done)) return;
  std::vector<std::pair<const Entry*, Cause>> loaded;
  std::set<std::string> ids;
  for (const Entry& entry : known_) {
    if (std::ranges::count(entry.test_case.pipeline, pass, &ir::PassCall::name) == 0) continue;
    Report report = CheckIfPossible(checker_, entry.test_case);
    if (report.pass != pass || !entry.IsShownBy(report)) continue;
    const Signature own = SignatureOf(entry.test_case, report);
    // The id is that of the finding that the entry came from, unless an earlier entry has it.
    std::string id = IdOf(report, own);
    if (!ids.insert(id).second) id += fmt::format("-{:04x}", ir::Mix(0, entry.name) >> 48);
    for (const Signature& signature : SignaturesOf(entry, own)) {
      loaded.emplace_back(&entry, Cause{signature, kKnown, id, entry.name});
    }
  }
  for (auto [entry, cause] : loaded) {
    const std::string name = entry->CauseName();
    const auto first = std::ranges::find_if(
        loaded, [&](const auto& other) { return other.first->CauseName() == name; });
    const auto main =
        std::ranges::find_if(loaded, [&](const auto& other) { return other.first->name == name; });
    const Cause& shown = (main != loaded.end() ? main : first)->second;
    cause.id = shown.id;
    cause.known_as = shown.known_as;
    ledger_.Add(cause);
  }
  ledger_.Claim(done);
}

// Leaves the case with the guilty pass and the failing input alone, as far as it still fails so.
void Examiner::Isolate(ir::Case& test_case, Report& report, bool is_alone) {
  if (report.mismatch) {
    test_case.inputs.vectors = {ir::Input(test_case.inputs.vectors[report.mismatch->input])};
    report.mismatch->input = 0;
  }
  if (is_alone) return;
  Report whole = checker_.Check(test_case, {.with_shaders = true});
  if (!FailsAlike(report, whole) || !whole.before) return;
  ir::Case alone = {.shader = *std::move(whole.before),
                    .pipeline = {whole.steps.back()},
                    .inputs = test_case.inputs,
                    .spirv = test_case.spirv};
  if (FailsAlike(report, checker_.Check(alone))) test_case = std::move(alone);
}

// Takes from the case, for each cause, one trait that the cause needs. A cause explains the failure
// if none of its traits can go. If none does, the case is left without what they need, so that its
// reduction cannot slip into one of them.
std::optional<Cause> Examiner::Attribute(ir::Case& test_case, const Report& report,
                                         std::span<const Cause> causes) {
  const uint32_t input = report.mismatch ? report.mismatch->input : 0;
  const CheckRequest request = {.fuel = kProbeFuelPerInstruction *
                                        test_case.shader.CountInstructions()};
  for (const Cause& cause : causes) {
    const Traits& needed = cause.signature.traits;
    bool excluded = (needed & ~TraitsOf(test_case)).any();
    for (size_t trait = 0; trait < kTraitCount && !excluded; ++trait) {
      if (!needed[trait]) continue;
      ir::Case ablated = Ablate(test_case, input, request.fuel, trait);
      excluded = !ir::Verify(ablated) && !TraitsOf(ablated)[trait] &&
                 FailsAlike(report, checker_.Check(ablated, request));
      if (excluded) test_case = std::move(ablated);
    }
    if (!excluded) return cause;
  }
  return std::nullopt;
}

std::optional<Reduced> Examiner::ReduceInTime(const ir::Case& test_case, ReduceOptions options) {
  const double start = checker_.cpu_seconds();
  options.stop = [&] {
    const double limit =
        ledger_.totals().hurry ? kHurriedReductionSeconds : kLongestReductionSeconds;
    return checker_.cpu_seconds() > start + limit;
  };
  ++ledger_.totals().reduced;
  return Reduce(checker_, test_case, options);
}

Examination Examiner::File(Reduced reduced, FindingStatus status) {
  const Report& report = reduced.report;
  const Signature signature = SignatureOf(reduced.test_case, report);
  if (baseline_ == nullptr) LoadKnown(report.pass);
  for (const Cause& cause : CausesOf(signature.family, {status, kKnown})) {
    if (Explains(cause.signature, signature)) return FileUnder(cause);
  }
  Cause cause = {.signature = signature, .status = status, .id = IdOf(report, signature)};
  const std::vector<Cause> others = ledger_.AllCauses();
  const auto kin = std::ranges::find_if(others, [&](const Cause& other) {
    return other.status == status && SameFinding(other.signature, signature);
  });
  const auto has_its_id = [&](const Cause& other) {
    return other.status == kKnown && other.id == cause.id;
  };
  if (kin != others.end()) {
    cause.id = kin->id;
  } else if (status == kPreexisting || std::ranges::any_of(others, has_its_id)) {
    // An old and a new bug can look alike, and which comes first must not decide their ids.
    cause.id += fmt::format("-{}", ir::NameOf(status));
  }
  ledger_.Add(cause);
  if (!ledger_.Claim(cause.id)) return {.id = cause.id};
  reduced.test_case.notes.clear();
  return {cause.id, MakeFinding(cause, std::move(reduced.test_case), report)};
}

// A known cause's finding is its entry.
Examination Examiner::FileUnder(const Cause& cause) {
  if (cause.status != kKnown || !ledger_.Claim(cause.id)) return {.id = cause.id};
  for (const Entry& entry : known_) {
    if (entry.name != cause.known_as) continue;
    const Report report = CheckIfPossible(checker_, entry.test_case);
    if (report.failed()) return {cause.id, MakeFinding(cause, entry.test_case, report)};
  }
  return {.id = cause.id};
}

Examination Examiner::FileUnconfirmed(const ir::Case& test_case, const Report& report) {
  const Signature signature = {.family = FamilyOf(report), .group = FamilyOf(report)};
  const Cause cause = {.signature = signature,
                       .status = kUnconfirmed,
                       .id = IdOf(report, signature) + "-unconfirmed"};
  if (!ledger_.Claim(cause.id)) return {.id = cause.id};
  ledger_.Add(cause);
  return {cause.id, MakeFinding(cause, test_case, report)};
}

}  // namespace passdiff::fuzz
