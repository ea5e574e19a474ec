// What a campaign has done and found, as its folder stores it and its reports show it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/triage/finding.h"

namespace passdiff::fuzz {

// Cases, by what became of them, for one pass or one target.
struct Tally {
  uint64_t cases = 0;
  uint64_t changed = 0;  // The pass changed the shader, and a defined value was compared.
  uint64_t inconclusive = 0;
  uint64_t blocked = 0;  // A lowering for the pass failed, or its precondition is unmet.
  uint64_t failed = 0;

  Tally& operator+=(const Tally& other);
};

// What belongs to no one pass.
struct Totals {
  uint64_t instructions = 0;
  uint64_t harness_faults = 0;
  uint64_t unsupported = 0;
  uint64_t unmet = 0;
  uint64_t replayed = 0;    // Files of earlier runs. They are not among the cases.
  uint64_t restarts = 0;    // Of a worker, after a crash.
  uint64_t unrepeated = 0;  // Deaths of a worker that did not repeat in a fresh one.
  uint64_t abandoned = 0;   // Cases that were still running when time was up.
  uint64_t put_aside = 0;   // Failures that triage took for repeats, without reducing them.

  Totals& operator+=(const Totals& other);
};

// A counter and its name in JSON.
template <typename Counts>
struct CountField {
  const char* name;
  uint64_t Counts::* member;
};

inline constexpr CountField<Tally> kTallyFields[] = {
    {"cases", &Tally::cases},
    {"changed", &Tally::changed},
    {"inconclusive", &Tally::inconclusive},
    {"blocked", &Tally::blocked},
    {"failed", &Tally::failed},
};

inline constexpr CountField<Totals> kTotalsFields[] = {
    {"instructions", &Totals::instructions},
    {"harness_faults", &Totals::harness_faults},
    {"unsupported", &Totals::unsupported},
    {"unmet_preconditions", &Totals::unmet},
    {"replayed", &Totals::replayed},
    {"restarts", &Totals::restarts},
    {"unrepeated_deaths", &Totals::unrepeated},
    {"abandoned", &Totals::abandoned},
    {"put_aside", &Totals::put_aside},
};

// Why some cases gave no verdict on a pass.
struct Reason {
  Verdict verdict = Verdict::kInconclusive;
  std::string text;
  uint64_t cases = 0;
  std::string file;  // The reproducer of a harness fault, within the folder.
};

struct Sample {
  double cpu_seconds = 0;
  uint64_t cases = 0;
  uint64_t edges = 0;
  uint64_t findings = 0;
  double wall_seconds = 0;
  uint64_t memory_bytes = 0;  // Of all the run's processes: the mean since the sample before.
};

// Cases per CPU second from one sample to a later one.
double RateBetween(const Sample& earlier, const Sample& later);

struct RunRecord {
  std::string id;  // Starts with the date and time, so that ids sort in order.
  std::string engine;
  uint64_t seed = 0;
  std::map<std::string, std::string> compilers;  // Their versions.
  double cpu_seconds = 0;
  double triage_seconds = 0;  // A part of that.
  bool interrupted = false;   // A signal ended it before its limit.
  bool resumed = false;       // A later run has gone on from it.
  Tally tally;
  Totals totals;
  std::map<std::string, Tally> passes;
  std::map<std::string, Tally> pipelines;  // The targets that are not simply one pass.
  std::vector<std::string> never_fired;    // Of what the user named.
  std::vector<Reason> reasons;
  std::vector<std::string> errors;  // What stopped the run, or kept it from saving.
  std::vector<Sample> timeline;
};

struct FindingRecord {
  std::string id;
  std::string pass;
  FailureKind kind = FailureKind::kMiscompile;
  FindingStatus status = FindingStatus::kNew;
  std::string known_as;
  bool fixed = false;  // Its case has passed since.
  uint32_t instructions = 0;
  double first_seen_seconds = 0;
  uint64_t hits = 0;  // In the latest run that met it.
  Explanation explanation;
  std::string case_text;
  std::string last_run;  // The id of the run that gave it its status.

  bool fails_run() const { return status == FindingStatus::kNew && !fixed; }
  std::string_view status_name() const { return fixed ? "fixed" : ir::NameOf(status); }
};

struct CampaignRecord {
  std::vector<RunRecord> runs;
  std::vector<FindingRecord> findings;
};

// Those that need attention come first.
void SortFindings(std::vector<FindingRecord>& findings);

// The runs as one, end to end. It has only the problems of those that no other has resumed: the
// last run, or the last of each shard. A pass has never fired only if no run has fired it.
RunRecord SumRuns(const std::vector<RunRecord>& runs);

}  // namespace passdiff::fuzz
