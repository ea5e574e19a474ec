// `report`: writes a campaign's reports again.
#include "cli/report.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "fuzz/campaign/folder.h"
#include "fuzz/campaign/record_json.h"
#include "fuzz/report/report.h"
#include "fuzz/report/tables.h"

namespace passdiff::cli {
namespace {

ExitStatus ReportFolder(const Arguments& arguments) {
  const std::string folder = arguments.Text("DIR");
  Report(fuzz::ReadCampaign(folder), folder, arguments.json());
  return ExitStatus::kOk;
}

}  // namespace

std::string Summarise(const fuzz::RunRecord& run, const std::vector<fuzz::FindingRecord>& findings,
                      const std::string& folder) {
  std::string text;
  for (const fuzz::Table& table : {PassTable(run, findings), ReasonTable(run, folder)}) {
    if (!table.rows.empty()) text += "\n" + PrintTable(table);
  }
  text += "\n" + DescribeRun(run) + "\n";
  for (const std::string& problem : ListProblems(run)) text += "Problem: " + problem + "\n";
  for (const fuzz::FindingRecord& finding : findings) {
    if (finding.fails_run()) text += "New: " + CasePath(folder, finding) + "\n";
  }
  return text + "Result: " + Headline(run, findings) + "\n";
}

void Report(const fuzz::CampaignRecord& record, const std::string& folder, bool json) {
  WriteReports(record, folder);
  const fuzz::RunRecord run = SumRuns(record.runs);
  if (json) {
    fmt::print("{}", PrintSummary(run, record.findings, folder));
  } else {
    fmt::print("{0}Reports: {1}/report.html, {1}/report.md, {1}/junit.xml\n",
               Summarise(run, record.findings, folder), folder);
  }
}

Command ReportCommand() {
  return {"report",
          "Write a campaign's HTML, Markdown and JUnit reports",
          {{"DIR", Option::Count::kRequired, "", "The folder of the campaign"}},
          ReportFolder};
}

}  // namespace passdiff::cli
