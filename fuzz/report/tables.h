// The tables and sentences that the terminal and every report share, as plain text.
#pragma once

#include <string>
#include <vector>

#include "fuzz/campaign/record.h"

namespace passdiff::fuzz {

struct Table {
  struct Column {
    std::string title;
    bool is_number = false;
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};

// Cases, how often it fired, inconclusive, blocked and findings, for each pass and pipeline.
Table PassTable(const RunRecord& run, const std::vector<FindingRecord>& findings);
// Why cases gave no verdict.
Table ReasonTable(const RunRecord& run, const std::string& folder);
Table FindingTable(const std::vector<FindingRecord>& findings);

// In aligned columns. Empty for a table with no rows.
std::string PrintTable(const Table& table);

// `1 new, 12 known`, or `no findings`.
std::string CountFindings(const std::vector<FindingRecord>& findings);
// The same, and whether the run was cut short.
std::string Headline(const RunRecord& run, const std::vector<FindingRecord>& findings);
// The cases, the time, and what went uncounted in the tables.
std::string DescribeRun(const RunRecord& run);
// Whatever keeps a run from counting as a test, one sentence each.
std::vector<std::string> ListProblems(const RunRecord& run);

}  // namespace passdiff::fuzz
