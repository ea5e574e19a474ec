// A summary for a merge request or a job's page. Only new findings get their whole explanation.
#include <fmt/core.h>

#include "fuzz/campaign/record_json.h"
#include "fuzz/report/markup.h"
#include "fuzz/report/report.h"
#include "fuzz/report/tables.h"

namespace passdiff::fuzz {
namespace {

std::string PrintSection(std::string_view title, const Table& table) {
  if (table.rows.empty()) return {};
  std::string text = fmt::format("\n## {}\n\n|", title);
  std::string rule = "\n|";
  for (const Table::Column& column : table.columns) {
    text += " " + column.title + " |";
    rule += column.is_number ? "--:|" : "---|";
  }
  text += rule;
  for (const std::vector<std::string>& row : table.rows) {
    text += "\n|";
    for (const std::string& cell : row) text += " " + EscapeMarkdown(cell) + " |";
  }
  return text + "\n";
}

}  // namespace

std::string PrintMarkdown(const CampaignRecord& record, const std::string& folder) {
  const RunRecord run = SumRuns(record.runs);
  std::string text =
      fmt::format("# passdiff: {}\n\n{}\n", Headline(run, record.findings), DescribeRun(run));
  for (const std::string& problem : ListProblems(run)) {
    text += fmt::format("\n**Problem:** {}\n", EscapeMarkdown(problem));
  }
  text += PrintSection("Findings", FindingTable(record.findings));
  for (const FindingRecord& finding : record.findings) {
    if (!finding.fails_run()) continue;
    text += fmt::format("\n### {}\n\n{}", EscapeMarkdown(finding.id),
                        FenceMarkdown(Render(finding.explanation, CasePath(folder, finding))));
  }
  return text + PrintSection("Passes", PassTable(run, record.findings)) +
         PrintSection("Cases with no verdict", ReasonTable(run, folder));
}

}  // namespace passdiff::fuzz
