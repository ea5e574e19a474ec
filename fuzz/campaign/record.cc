#include "fuzz/campaign/record.h"

#include <algorithm>
#include <tuple>

namespace passdiff::fuzz {
namespace {

void AddReason(const Reason& reason, std::vector<Reason>& reasons) {
  const auto same = std::ranges::find_if(reasons, [&](const Reason& other) {
    return other.verdict == reason.verdict && other.text == reason.text;
  });
  if (same == reasons.end()) {
    reasons.push_back(reason);
  } else {
    same->cases += reason.cases;
  }
}

void AppendTimeline(const RunRecord& run, RunRecord& sum) {
  const Sample last = sum.timeline.empty() ? Sample() : sum.timeline.back();
  for (const Sample& sample : run.timeline) {
    sum.timeline.push_back({sum.cpu_seconds + sample.cpu_seconds, sum.tally.cases + sample.cases,
                            std::max(last.edges, sample.edges),
                            std::max(last.findings, sample.findings),
                            last.wall_seconds + sample.wall_seconds, sample.memory_bytes});
  }
}

void MergeRuns(std::vector<RunRecord> from, std::vector<RunRecord>& into) {
  for (RunRecord& run : from) {
    const auto same = std::ranges::find(into, run.id, &RunRecord::id);
    if (same == into.end()) {
      into.push_back(std::move(run));
    } else if (run.cpu_seconds > same->cpu_seconds) {
      *same = std::move(run);
    }
  }
  std::ranges::sort(into, {}, &RunRecord::id);
}

void MergeFindings(CampaignRecord& from, CampaignRecord& into) {
  const auto rank = [](const FindingRecord& finding, const CampaignRecord& other) {
    // The other campaign has seen this record, and has its own in place of it.
    const bool is_outdated = std::ranges::count(other.runs, finding.last_run, &RunRecord::id) != 0;
    return std::tuple(is_outdated, finding.fixed, finding.status, finding.instructions);
  };
  for (FindingRecord& finding : from.findings) {
    const auto same = std::ranges::find(into.findings, finding.id, &FindingRecord::id);
    if (same == into.findings.end()) {
      into.findings.push_back(std::move(finding));
    } else if (rank(finding, into) < rank(*same, from)) {
      *same = std::move(finding);
    }
  }
}

// Whether `finding` needs all that `cause` does, and more. Known causes are told apart by name.
bool Explains(const FindingRecord& cause, const FindingRecord& finding) {
  return cause.family == finding.family && cause.status_name() == finding.status_name() &&
         cause.known_as == finding.known_as && cause.traits != finding.traits &&
         std::ranges::equal(cause.traits, finding.traits, std::less_equal());
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  for (const auto& field : kTallyFields) this->*field.member += other.*field.member;
  return *this;
}

Totals& Totals::operator+=(const Totals& other) {
  for (const auto& field : kTotalsFields) this->*field.member += other.*field.member;
  return *this;
}

double RateBetween(const Sample& earlier, const Sample& later) {
  const double seconds = later.cpu_seconds - earlier.cpu_seconds;
  return seconds > 0 ? static_cast<double>(later.cases - earlier.cases) / seconds : 0;
}

void SortFindings(std::vector<FindingRecord>& findings) {
  std::ranges::sort(findings, {}, [](const FindingRecord& finding) {
    return std::tie(finding.fixed, finding.status, finding.pass, finding.id);
  });
}

RunRecord SumRuns(const std::vector<RunRecord>& runs) {
  RunRecord sum;
  for (const RunRecord& run : runs) {
    AppendTimeline(run, sum);
    sum.cpu_seconds += run.cpu_seconds;
    sum.triage_seconds += run.triage_seconds;
    sum.tally += run.tally;
    sum.totals += run.totals;
    for (const auto& [name, tally] : run.passes) sum.passes[name] += tally;
    for (const auto& [name, tally] : run.pipelines) sum.pipelines[name] += tally;
    for (const Reason& reason : run.reasons) AddReason(reason, sum.reasons);
    sum.compilers = run.compilers;
    sum.never_fired = run.never_fired;
    sum.errors = run.errors;
    sum.interrupted = run.interrupted;
  }
  std::erase_if(sum.never_fired, [&](const std::string& name) {
    const auto& tallies = sum.passes.contains(name) ? sum.passes : sum.pipelines;
    return tallies.contains(name) && tallies.at(name).changed > 0;
  });
  return sum;
}

void Merge(std::vector<CampaignRecord> sources, CampaignRecord& into) {
  const auto kept = std::ssize(into.findings);
  for (CampaignRecord& from : sources) {
    MergeFindings(from, into);
    MergeRuns(std::move(from.runs), into.runs);
  }
  const std::vector<FindingRecord> all = into.findings;
  const auto is_explained = [&](const FindingRecord& finding) {
    return std::ranges::any_of(all, [&](const auto& cause) { return Explains(cause, finding); });
  };
  into.findings.erase(
      std::remove_if(into.findings.begin() + kept, into.findings.end(), is_explained),
      into.findings.end());
  SortFindings(into.findings);
}

}  // namespace passdiff::fuzz
