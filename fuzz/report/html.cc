// The HTML page: findings first, then the passes, then the plots.
#include <fmt/core.h>

#include <sstream>

#include "fuzz/campaign/record_json.h"
#include "fuzz/emit/nir_test_writer.h"
#include "fuzz/process/child.h"
#include "fuzz/report/markup.h"
#include "fuzz/report/plot.h"
#include "fuzz/report/report.h"
#include "fuzz/report/tables.h"
#include "ir/text.h"

namespace passdiff::fuzz {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>passdiff report</title>
<style>
:root { color-scheme: light dark; --rule: #8885; --tint: #8881; --bad: #d1342c; --accent: #2f74d0; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.2rem; margin-top: 2rem; }
h3 { font-size: .95rem; margin: 1rem 0 .3rem; }
pre, .diff { font: 13px/1.4 ui-monospace, monospace; }
pre { background: var(--tint); padding: .5rem .7rem; margin: 0; overflow-x: auto; }
table { border-collapse: collapse; } .wide { overflow-x: auto; }
th, td { padding: .2rem .7rem; text-align: left; border-bottom: 1px solid var(--rule); }
.number { text-align: right; font-variant-numeric: tabular-nums; }
summary { cursor: pointer; padding: .4rem 0; overflow-wrap: anywhere; }
.finding { border: 1px solid var(--rule); border-radius: 6px; margin: .5rem 0; padding: 0 .8rem; }
.finding[open] { padding-bottom: .8rem; }
.status { border-radius: 4px; padding: 0 .4rem; background: var(--rule); }
.status.new { background: var(--bad); color: white; }
.problem { border-left: 4px solid var(--bad); padding-left: .7rem; }
.diff { width: 100%; table-layout: fixed; background: var(--tint); }
.diff td { border: 0; padding: 0 .7rem; white-space: pre-wrap; overflow-wrap: anywhere; vertical-align: top; }
.removed { background: #e5484d33; } .added { background: #30a46c33; }
figure { display: inline-block; width: min(100%, 32rem); margin: 0 1.5rem 1rem 0; }
svg text { font-size: 11px; fill: currentColor; }
.grid { stroke: var(--rule); } .line { fill: none; stroke: var(--accent); stroke-width: 2; }
</style></head><body>
)";

std::string PrintSection(std::string_view title, const Table& table) {
  if (table.rows.empty()) return {};
  const auto cell = [&](std::string_view tag, size_t column, std::string_view text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag,
                       table.columns[column].is_number ? R"( class="number")" : "",
                       EscapeXml(text));
  };
  std::string html = fmt::format("<h2>{}</h2>\n<div class=\"wide\"><table>\n<tr>", title);
  for (size_t i = 0; i < table.columns.size(); ++i) html += cell("th", i, table.columns[i].title);
  for (const std::vector<std::string>& row : table.rows) {
    html += "</tr>\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) html += cell("td", i, row[i]);
  }
  return html + "</tr>\n</table></div>\n";
}

// Each run of removed lines stands beside the added lines that follow it.
std::string PrintSideBySide(const std::string& diff) {
  std::string html = R"(<table class="diff"><tr><th>before</th><th>after</th></tr>)";
  std::vector<std::string> removed;
  std::vector<std::string> added;
  const auto cell = [](const std::vector<std::string>& lines, size_t i, std::string_view style) {
    return i < lines.size() ? fmt::format(R"(<td class="{}">{}</td>)", style, lines[i])
                            : "<td></td>";
  };
  const auto flush = [&] {
    for (size_t i = 0; i < std::max(removed.size(), added.size()); ++i) {
      html += "<tr>" + cell(removed, i, "removed") + cell(added, i, "added") + "</tr>\n";
    }
    removed.clear();
    added.clear();
  };
  std::istringstream lines(diff);
  for (std::string line; std::getline(lines, line);) {
    const std::string text = EscapeXml(line.empty() ? line : line.substr(1));
    if (line.starts_with('-') || line.starts_with('+')) {
      (line.starts_with('-') ? removed : added).push_back(text);
    } else {
      flush();
      html += fmt::format("<tr><td>{0}</td><td>{0}</td></tr>\n", text);
    }
  }
  flush();
  return html + "</table>\n";
}

std::string PrintFolded(std::string_view title, std::string_view text) {
  if (text.empty()) return {};
  return fmt::format("<details><summary>{}</summary><pre>{}</pre></details>\n", EscapeXml(title),
                     EscapeXml(text));
}

// Empty where there is none. Writing it runs the pass, which for a hang would hold up the report.
std::string UpstreamTest(const FindingRecord& finding) {
  if (finding.fixed || !finding.pass.starts_with("mesa:") || finding.kind == FailureKind::kHang) {
    return {};
  }
  const auto write = [&]() -> std::string {
    try {
      return emit::WriteNirTest(ir::Parse(finding.case_text, finding.id), finding.id).source;
    } catch (const ir::InputError& error) {
      return fmt::format("No test can be written: {}", error.what());
    }
  };
  return RunTask(write).output;
}

std::string PrintCard(const FindingRecord& finding, const std::string& folder) {
  std::string html = fmt::format(
      R"(<details class="finding" id="{0}"{1}><summary><span class="status {2}">{2}</span> )"
      "<b>{3}</b> {4}: {5}</summary>\n<p>{0}: {6} instructions, first seen after {7:.2f} CPU "
      "seconds.{8}</p>\n",
      EscapeXml(finding.id), finding.fails_run() ? " open" : "", finding.status_name(),
      EscapeXml(finding.pass), ir::NameOf(finding.kind), EscapeXml(finding.explanation.summary),
      finding.instructions, finding.first_seen_seconds,
      finding.known_as.empty() ? "" : " Known as " + EscapeXml(finding.known_as) + ".");
  for (const auto& [title, text] : finding.explanation.sections) {
    html += fmt::format("<h3>{}</h3>\n", EscapeXml(title));
    html += title == "Diff" ? PrintSideBySide(text) : "<pre>" + EscapeXml(text) + "</pre>\n";
  }
  // An empty explanation leaves only `Replay: COMMAND`.
  const std::string replay = Render({}, CasePath(folder, finding));
  html += fmt::format("<h3>Replay</h3>\n<pre>{}</pre>\n",
                      EscapeXml(replay.substr(replay.find(' ') + 1)));
  return html + PrintFolded("The case", finding.case_text) +
         PrintFolded("A test for Mesa's tree", UpstreamTest(finding)) + "</details>\n";
}

}  // namespace

std::string PrintHtml(const CampaignRecord& record, const std::string& folder) {
  const RunRecord run = SumRuns(record.runs);
  std::string html =
      fmt::format("{}<h1>passdiff: {}</h1>\n<p>{} Runs: {}.", kHead, CountFindings(record.findings),
                  DescribeRun(run), record.runs.size());
  for (const auto& [name, version] : run.compilers) {
    html += fmt::format(" {} {}.", EscapeXml(name), EscapeXml(version));
  }
  html += "</p>\n";
  for (const std::string& problem : ListProblems(run)) {
    html += fmt::format("<p class=\"problem\">{}</p>\n", EscapeXml(problem));
  }
  if (!record.findings.empty()) html += "<h2>Findings</h2>\n";
  for (const FindingRecord& finding : record.findings) html += PrintCard(finding, folder);
  return html + PrintSection("Passes", PassTable(run, record.findings)) +
         PrintSection("Cases with no verdict", ReasonTable(run, folder)) + "<h2>Over time</h2>\n" +
         PlotOverTime("Edges covered in the passes", run.timeline, &Sample::edges) +
         PlotOverTime("Findings", run.timeline, &Sample::findings) + "</body></html>\n";
}

}  // namespace passdiff::fuzz
