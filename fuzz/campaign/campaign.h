// One run of a campaign: a supervisor, and its jobs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fuzz/campaign/folder.h"
#include "fuzz/campaign/options.h"
#include "fuzz/campaign/record.h"

namespace passdiff::fuzz {

// Hears of a run as it goes, in the supervisor's process.
class CampaignObserver {
 public:
  struct Circumstances {
    bool is_old = false;  // An earlier run found it.
    bool saved = false;   // Its files are whole.
  };

  virtual ~CampaignObserver() = default;

  virtual void Announce(const FindingRecord& finding, Circumstances circumstances) = 0;
  virtual void Warn(std::string_view text) = 0;
  // Comes several times a second.
  virtual void Progress(double seconds, const RunRecord& run,
                        const std::vector<FindingRecord>& findings) = 0;
};

// The date and time, and a random part.
std::string MakeRunId();

// Fuzzes until a limit, SIGINT or SIGTERM, which it leaves blocked. This run is the last of the
// record. Call it in a process that has run no pass. Throws InputError for unusable options.
CampaignRecord RunCampaign(const CampaignOptions& options, const std::string& run_id,
                           const CampaignFolder& folder, CampaignObserver& observer);

}  // namespace passdiff::fuzz
