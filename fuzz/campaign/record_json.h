// The records in JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fuzz/campaign/record.h"
#include "ir/input_error.h"

namespace passdiff::fuzz {

inline constexpr int kCampaignFormat = 1;

// A later passdiff wrote the file, which must be left as it is.
class NewerFormatError : public ir::InputError {
 public:
  using ir::InputError::InputError;
};

// The stored forms. A finding's leaves out its case. Parsing throws InputError, which names `file`.
std::string PrintRuns(const std::vector<RunRecord>& runs);
std::vector<RunRecord> ParseRuns(std::string_view text, std::string_view file);
std::string PrintFinding(const FindingRecord& finding);
FindingRecord ParseFinding(std::string_view text, std::string_view file);

// What `--json` prints for the campaign in `folder`.
std::string PrintSummary(const RunRecord& run, const std::vector<FindingRecord>& findings,
                         const std::string& folder);

// Where a finding's case lies.
std::string CasePath(const std::string& folder, const FindingRecord& finding);

}  // namespace passdiff::fuzz
