// A campaign's folder. docs/campaigns.md describes what it holds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/campaign/record.h"
#include "ir/case_file.h"

namespace passdiff::fuzz {

// Throws InputError if the folder is no campaign, or one of a newer format. A damaged file is
// reported on standard error and skipped.
CampaignRecord ReadCampaign(const std::string& folder);

// The paths of its corpus files, smallest first.
std::vector<std::string> ListCorpus(const std::string& folder);

// A folder that this process alone writes. Each file appears whole or not at all, and each method
// throws InputError if it cannot write.
class CampaignFolder {
 public:
  // Creates or resumes it. Throws InputError if another run has it, or if it holds files of
  // someone else's that a campaign would overwrite.
  explicit CampaignFolder(std::string path);
  ~CampaignFolder();
  CampaignFolder(const CampaignFolder&) = delete;
  CampaignFolder& operator=(const CampaignFolder&) = delete;

  // A path that no other run has, under `passdiff-out`, or else among the temporary files.
  static std::string MakeUnique(const std::string& run_id);

  const std::string& path() const { return path_; }
  std::string scratch_path() const { return path_ + "/engine-scratch"; }
  // As it was when this process opened it.
  const CampaignRecord& earlier() const { return earlier_; }

  void SaveRuns(const std::vector<RunRecord>& runs) const;
  void SaveFinding(const FindingRecord& finding) const;
  // For a saved finding whose case and explanation are still the same.
  void SaveStatus(const FindingRecord& finding) const;
  // Returns the file's path within the folder.
  std::string SaveFault(std::string_view reason, std::string_view case_text) const;
  // Returns the file's path, or nothing if the corpus had it already.
  std::optional<std::string> SaveCorpusEntry(std::string_view bytes) const;
  // Does nothing unless SaveCorpusEntry wrote the file.
  void DropCorpusFile(const std::string& file) const;
  // Copies another campaign's corpus, and the reproducers of its harness faults.
  void CopyCases(const std::string& source) const;
  void ClearScratch() const;
  void Remove() const;

 private:
  void Write(const std::string& name, std::string_view contents,
             ir::Flush flush = ir::Flush::kToDisk) const;

  std::string path_;
  int lock_ = -1;
  CampaignRecord earlier_;
};

}  // namespace passdiff::fuzz
