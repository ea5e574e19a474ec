#include "fuzz/campaign/merge.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "fuzz/triage/signature.h"
#include "ir/input_error.h"
#include "ir/text.h"

namespace passdiff::fuzz {
namespace {

void MergeRuns(std::vector<RunRecord> from, std::vector<RunRecord>& into) {
  for (RunRecord& run : from) {
    const auto same = std::ranges::find(into, run.id, &RunRecord::id);
    if (same == into.end()) {
      into.push_back(std::move(run));
      continue;
    }
    const bool resumed = run.resumed || same->resumed;
    if (run.cpu_seconds > same->cpu_seconds) *same = std::move(run);
    same->resumed = resumed;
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

struct Candidate {
  FindingRecord finding;
  std::optional<Signature> signature;  // Only of a reduced case that can be read.
};

Candidate MakeCandidate(FindingRecord record) {
  Candidate candidate = {std::move(record), std::nullopt};
  const FindingRecord& finding = candidate.finding;
  if (finding.status == FindingStatus::kUnconfirmed) return candidate;
  try {
    // Where the site matters, it is the summary.
    candidate.signature = SignatureOf(
        ir::Parse(finding.case_text, finding.id),
        {.pass = finding.pass, .kind = finding.kind, .site = finding.explanation.summary});
  } catch (const ir::InputError&) {
    candidate.signature.reset();
  }
  return candidate;
}

bool HaveOneCause(const Candidate& a, const Candidate& b) {
  if (a.finding.status_name() != b.finding.status_name()) return false;
  if (a.finding.status == FindingStatus::kKnown) return a.finding.known_as == b.finding.known_as;
  return a.signature && b.signature && SameFinding(*a.signature, *b.signature);
}

// The first `settled` findings stay in any case. Of the rest, the simplest stand for the others.
void RemoveRepeats(std::vector<FindingRecord>& findings, ptrdiff_t settled) {
  std::vector<Candidate> all;
  all.reserve(findings.size());
  for (FindingRecord& finding : findings) all.push_back(MakeCandidate(std::move(finding)));
  std::ranges::sort(all.begin() + settled, all.end(), {}, [](const Candidate& one) {
    return std::tuple<size_t, uint32_t, std::string_view>(
        one.signature ? one.signature->traits.count() : 0, one.finding.instructions,
        one.finding.id);
  });
  std::vector<Candidate> kept;
  for (Candidate& one : all) {
    const auto is_kin = [&](const Candidate& other) { return HaveOneCause(other, one); };
    if (std::ssize(kept) < settled || std::ranges::none_of(kept, is_kin)) {
      kept.push_back(std::move(one));
    }
  }
  findings.clear();
  for (Candidate& one : kept) findings.push_back(std::move(one.finding));
}

}  // namespace

void Merge(std::vector<CampaignRecord> sources, CampaignRecord& into) {
  const auto settled = std::ssize(into.findings);
  for (CampaignRecord& from : sources) {
    MergeFindings(from, into);
    MergeRuns(std::move(from.runs), into.runs);
  }
  RemoveRepeats(into.findings, settled);
  SortFindings(into.findings);
}

}  // namespace passdiff::fuzz
