// The supervisor's account of a run: it gathers what the jobs report, and keeps the folder current.
#pragma once

#include <functional>
#include <map>
#include <set>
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

  // Takes in the jobs' events and counts, and writes what it soon can of the corpus.
  void Update();
  // Measures the memory and writes the statistics, so that a killed run loses little.
  void Save();
  // After the jobs have ended.
  CampaignRecord Close(bool interrupted);

  void AddError(const std::string& text);
  const RunRecord& run() const { return record_.runs.back(); }
  const std::vector<FindingRecord>& findings() const { return record_.findings; }

 private:
  RunRecord& current() { return record_.runs.back(); }
  void Handle(Event event, std::span<const std::string_view> fields);
  void AddFinding(FindingRecord finding);
  void MarkReplayed(const std::string& id, bool still_fails);
  void PassOnStatuses();
  void AddReason(Verdict verdict, std::string_view text, std::string_view case_text);
  void GatherCounts();
  void MeasureMemory();
  void AddSample();
  bool SavesCorpus() const;
  void SaveCorpus(double seconds);
  // False if it failed. A full disk is an error of the run, but does not end it.
  bool TryWrite(const std::function<void()>& write);
  // The same, but what this run has added to the corpus makes room for it.
  bool WriteAtCostOfCorpus(const std::function<void()>& write);

  RunState& state_;
  const CampaignFolder& folder_;
  CampaignObserver& observer_;
  CampaignRecord record_;
  double start_cpu_seconds_;
  double start_wall_seconds_;
  uint64_t mean_memory_bytes_ = 0;
  uint64_t memory_readings_ = 0;   // Since the last sample.
  std::set<std::string> unsaved_;  // The ids of the findings whose files could not be written.
  size_t handled_events_ = 0;
  size_t saved_entries_ = 0;
  std::map<std::string, std::string> regrouped_;  // From an old finding's id to its cause's.
  std::vector<std::string> added_corpus_files_;
  bool has_write_error_ = false;
};

}  // namespace passdiff::fuzz
