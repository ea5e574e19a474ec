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

void AddMissing(const std::vector<std::string>& texts, std::vector<std::string>& all) {
  for (const std::string& text : texts) {
    if (std::ranges::count(all, text) == 0) all.push_back(text);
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
    for (const Reason& reason : run.reasons) {
      if (!run.resumed || reason.verdict != Verdict::kHarnessFault) AddReason(reason, sum.reasons);
    }
    sum.compilers = run.compilers;
    if (run.resumed) {
      sum.totals.harness_faults -= run.totals.harness_faults;
      continue;
    }
    AddMissing(run.never_fired, sum.never_fired);
    AddMissing(run.errors, sum.errors);
    sum.interrupted |= run.interrupted;
  }
  std::erase_if(sum.never_fired, [&](const std::string& name) {
    const auto& tallies = sum.passes.contains(name) ? sum.passes : sum.pipelines;
    return tallies.contains(name) && tallies.at(name).changed > 0;
  });
  return sum;
}

}  // namespace passdiff::fuzz
