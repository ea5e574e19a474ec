// Joins campaigns, such as the shards of one run.
#pragma once

#include <vector>

#include "fuzz/campaign/record.h"

namespace passdiff::fuzz {

// Adds the runs and findings that `into` lacks. Of two records of one finding it keeps the later,
// if one follows from the other, or else the graver and then the smaller. It leaves out a finding
// that triage would have filed under another one.
void Merge(std::vector<CampaignRecord> sources, CampaignRecord& into);

}  // namespace passdiff::fuzz
