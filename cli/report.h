#pragma once

#include <string>

#include "fuzz/campaign/record.h"

namespace passdiff::cli {

// Writes a campaign's reports, and prints its summary. Throws InputError.
void Report(const fuzz::CampaignRecord& record, const std::string& folder, bool json);

// The closing tables and totals, for a terminal.
std::string Summarise(const fuzz::RunRecord& run, const std::vector<fuzz::FindingRecord>& findings,
                      const std::string& folder);

}  // namespace passdiff::cli
