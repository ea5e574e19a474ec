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
                            std::max(last.findings, sample.findings)});
  }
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
  }
  return sum;
}

void Merge(CampaignRecord from, CampaignRecord& into) {
  for (RunRecord& run : from.runs) {
    const auto same = std::ranges::find(into.runs, run.id, &RunRecord::id);
    if (same == into.runs.end()) {
      into.runs.push_back(std::move(run));
    } else if (run.cpu_seconds > same->cpu_seconds) {
      *same = std::move(run);
    }
  }
  std::ranges::sort(into.runs, {}, &RunRecord::id);

  const auto rank = [](const FindingRecord& finding) {
    return std::tie(finding.fixed, finding.status, finding.instructions);
  };
  for (FindingRecord& finding : from.findings) {
    const auto same = std::ranges::find(into.findings, finding.id, &FindingRecord::id);
    if (same == into.findings.end()) {
      into.findings.push_back(std::move(finding));
    } else if (rank(finding) < rank(*same)) {
      *same = std::move(finding);
    }
  }
  SortFindings(into.findings);
}

}  // namespace passdiff::fuzz
