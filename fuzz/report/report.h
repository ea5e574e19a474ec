// A campaign's reports. `folder` is its path, as the replay commands are to give it.
#pragma once

#include <string>

#include "fuzz/campaign/record.h"

namespace passdiff::fuzz {

std::string PrintJUnit(const CampaignRecord& record, const std::string& folder);
std::string PrintMarkdown(const CampaignRecord& record, const std::string& folder);
// One page that loads nothing and runs no script.
std::string PrintHtml(const CampaignRecord& record, const std::string& folder);

// Writes junit.xml, report.md and report.html into the folder. Throws InputError.
void WriteReports(const CampaignRecord& record, const std::string& folder);

}  // namespace passdiff::fuzz
