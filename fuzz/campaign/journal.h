// The supervisor's account of a run: it gathers what the jobs report, and keeps the folder current.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/state.h"

namespace passdiff::fuzz {

class Journal {
 public:
  Journal(RunState& state, const CampaignFolder& folder, CampaignObserver& observer,
          std::string run_id);

  // Takes in the jobs' events and counts.
  void Update();
  // Writes the corpus and the statistics, so that a killed run loses little.
  void Save();
  // After the jobs have ended.
  CampaignRecord Close();

  void AddError(const std::string& text);
  const RunRecord& run() const { return record_.runs.back(); }
  const std::vector<FindingRecord>& findings() const { return record_.findings; }

 private:
  RunRecord& current() { return record_.runs.back(); }
  void Handle(Event event, std::span<const std::string_view> fields);
  void AddFinding(FindingRecord finding);
  void MarkReplayed(const std::string& id, bool still_fails);
  void AddReason(Verdict verdict, std::string_view text, std::string_view case_text);
  void GatherCounts();
  void AddSample();
  // False if it failed. A full disk is an error of the run, but does not end it.
  bool TryWrite(const std::function<void()>& write);

  RunState& state_;
  const CampaignFolder& folder_;
  CampaignObserver& observer_;
  CampaignRecord record_;
  double start_cpu_seconds_;
  size_t handled_events_ = 0;
  size_t saved_entries_ = 0;
  bool has_write_error_ = false;
};

}  // namespace passdiff::fuzz
