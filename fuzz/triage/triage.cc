#include "fuzz/triage/triage.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "fuzz/process/child.h"
#include "fuzz/process/message.h"
#include "fuzz/triage/examiner.h"
#include "ir/binary.h"
#include "ir/input_error.h"

namespace passdiff::fuzz {
namespace {

// The failure as the worker saw it, besides the strings.
struct Sighting {
  FailureKind kind;
  std::optional<interp::Mismatch> mismatch;
  bool is_alone;  // The guilty pass was the only one to run.
};

std::string EncodeExamination(const Examination& examination) {
  if (!examination.finding) return Pack({examination.id});
  const Finding& finding = *examination.finding;
  std::string encoded;
  ir::Encode(finding.test_case, encoded);
  std::string message =
      Pack({finding.id, finding.pass, AsField(finding.kind), AsField(finding.status),
            finding.known_as, encoded, finding.explanation.summary});
  for (const auto& [title, text] : finding.explanation.sections) message += Pack({title, text});
  return message;
}

Examination DecodeExamination(std::string_view message) {
  const std::vector<std::string_view> fields = Unpack(message);
  Examination examination = {.id = std::string(fields[0])};
  if (fields.size() == 1) return examination;
  Finding& finding = examination.finding.emplace();
  finding.id = fields[0];
  finding.pass = fields[1];
  finding.kind = FromField<FailureKind>(fields[2]);
  finding.status = FromField<FindingStatus>(fields[3]);
  finding.known_as = fields[4];
  ir::Decode(fields[5], finding.test_case);
  finding.instructions = finding.test_case.shader.CountInstructions();
  finding.explanation.summary = fields[6];
  for (size_t i = 7; i < fields.size(); i += 2) {
    finding.explanation.sections.push_back({std::string(fields[i]), std::string(fields[i + 1])});
  }
  return examination;
}

[[noreturn]] void RefuseBaseline(const std::string& program, const ServiceLost& error) {
  throw ir::InputError(fmt::format("cannot use {} as the baseline: {}", program, error.what()));
}

// The processes that work for one worker.
class Desk {
 public:
  Desk(Ledger& ledger, std::span<const Entry> known, const std::string& baseline)
      : ledger_(ledger),
        program_(baseline),
        baseline_(Start(baseline)),
        examiner_(ledger, known, checker_, baseline_.get()),
        service_(std::bind_front(&Desk::Answer, this)) {}

  Examination Ask(const ir::Case& test_case, const Report& report, bool is_alone) {
    ir::Encode(test_case, encoded_);
    const Sighting sighting = {report.kind, report.mismatch, is_alone};
    const std::optional<std::string_view> reply =
        service_.Call(Pack({AsField(sighting), report.pass, report.site, encoded_}));
    if (!reply) throw std::runtime_error("triage died on a failure of " + report.pass);
    return DecodeExamination(*reply);
  }

 private:
  static std::unique_ptr<Checker> Start(const std::string& program) {
    try {
      return program.empty() ? nullptr : std::make_unique<Checker>(program);
    } catch (const ServiceLost& error) {
      RefuseBaseline(program, error);
    }
  }

  Service::Server Answer(std::string_view request, std::string& reply) {
    const std::vector<std::string_view> fields = Unpack(request);
    const auto sighting = FromField<Sighting>(fields[0]);
    const Report report = {.verdict = Verdict::kFailed,
                           .pass = std::string(fields[1]),
                           .kind = sighting.kind,
                           .site = std::string(fields[2]),
                           .mismatch = sighting.mismatch};
    ir::Case test_case;
    ir::Decode(fields[3], test_case);
    try {
      reply = EncodeExamination(examiner_.Examine(std::move(test_case), report, sighting.is_alone));
    } catch (const ServiceLost& error) {
      if (baseline_ == nullptr) throw;
      RefuseBaseline(program_, error);
    }
    const double seconds =
        ProcessCpuSeconds() + checker_.cpu_seconds() + (baseline_ ? baseline_->cpu_seconds() : 0);
    ledger_.Charge(FamilyOf(report), seconds - std::exchange(charged_seconds_, seconds));
    return Service::Server::kSound;
  }

  Ledger& ledger_;
  std::string program_;
  std::string encoded_;
  double charged_seconds_ = 0;
  std::unique_ptr<Checker> baseline_;
  Checker checker_;
  Examiner examiner_;
  Service service_;  // Last, because its processes use the rest.
};

}  // namespace

ir::NameList NamesOf(FindingStatus /*status*/) {
  static constexpr std::string_view kNames[] = {"new", "known", "preexisting", "unconfirmed"};
  return kNames;
}

struct Triage::State {
  // What a worker can settle by itself, at next to no cost. Nothing if the desk must look.
  std::optional<Examination> Screen(const ir::Case& test_case, const Report& report) {
    const uint64_t family = FamilyOf(report);
    const std::vector<Cause>& causes = ledger.CausesIn(family);
    const auto is_announced = [&](const Cause& cause) { return ledger.IsClaimed(cause.id); };
    if (std::ranges::none_of(causes, is_announced)) return std::nullopt;
    const Cause* possible = FindPossibleCause(causes, TraitsOf(test_case));
    if (!has_baseline && possible != nullptr && FamilyIsCause(report.kind) &&
        is_announced(*possible)) {
      return Examination{.id = possible->id};
    }
    // Asking the baseline is all that finds a new bug, so that comes before any other effort.
    const Effort effort =
        has_baseline || possible == nullptr ? Effort::kUnexplained : Effort::kProbe;
    if (HasTimeFor(ledger, test_case, family, effort)) return std::nullopt;
    return Examination{};
  }

  Ledger ledger;
  bool has_baseline = false;
  std::vector<Entry> known;
  std::deque<Desk> desks;

  // A worker's clock starts at zero when it is forked.
  pid_t clock_owner = 0;
  double clock_seconds = 0;
};

Triage::Triage(const TriageOptions& options) : state_(std::make_unique<State>()) {
  state_->has_baseline = !options.baseline.empty();
  state_->known = ReadKnownEntries(options.known_folders);
  state_->clock_owner = getpid();
  state_->clock_seconds = CpuSeconds();
  for (unsigned i = 0; i < options.workers; ++i) {
    state_->desks.emplace_back(state_->ledger, state_->known, options.baseline);
  }
}

Triage::~Triage() { Hurry(); }

Examination Triage::Examine(unsigned worker, const ir::Case& test_case, const Result& result) {
  Ledger::Totals& totals = state_->ledger.totals();
  if (std::exchange(state_->clock_owner, getpid()) != getpid()) state_->clock_seconds = 0;
  const double start = CpuSeconds();
  totals.worker_seconds += start - std::exchange(state_->clock_seconds, start);
  ++totals.failures;

  const Report report = ReportOf(result);
  std::optional<Examination> examination = state_->Screen(test_case, report);
  if (!examination)
    examination = state_->desks.at(worker).Ask(test_case, report, result.steps.size() == 1);
  if (examination->id.empty()) ++totals.put_aside;
  totals.inside_seconds += CpuSeconds() - start;
  return *std::move(examination);
}

void Triage::Hurry() { state_->ledger.totals().hurry = true; }

TriageCounts Triage::counts() const {
  const Ledger::Totals& totals = state_->ledger.totals();
  return {.failures = totals.failures,
          .put_aside = totals.put_aside,
          .reduced = totals.reduced,
          .cpu_seconds = totals.inside_seconds + totals.outside_seconds,
          .outside_cpu_seconds = totals.outside_seconds};
}

}  // namespace passdiff::fuzz
