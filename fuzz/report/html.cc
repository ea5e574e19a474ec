// The HTML page: findings first, then the passes, then the plots.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "fuzz/campaign/record_json.h"
#include "fuzz/emit/nir_test_writer.h"
#include "fuzz/emit/steps.h"
#include "fuzz/process/child.h"
#include "fuzz/report/markup.h"
#include "fuzz/report/plot.h"
#include "fuzz/report/report.h"
#include "fuzz/report/tables.h"
#include "ir/text.h"
#include "passes/spirv/reproducer.h"

namespace passdiff::fuzz {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>passdiff report</title>
<style>
:root { color-scheme: light dark; --rule: #8884; --tint: #8881; --bad: #d1342c; --good: #24804f;
  --accent: #3d7fd8; --quiet: light-dark(#5c6370, #a6adb8); }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; margin-bottom: .3rem; } h2 { font-size: 1.2rem; margin: 2rem 0 .6rem; }
p { margin: .3rem 0; } a { color: var(--accent); } nav a { margin-right: 1rem; }
.quiet, dt, th { color: var(--quiet); }
pre, .diff td { font: 13px/1.45 ui-monospace, monospace; }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; } .wide { overflow-x: auto; }
th, td { padding: .2rem .7rem; text-align: left; border-bottom: 1px solid var(--rule); }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.bar { min-width: 7rem; background: linear-gradient(#3d7fd844 0 0) 0 / 0 70% no-repeat; }
summary { cursor: pointer; padding: .4rem 0; overflow-wrap: anywhere; }
.finding { border: 1px solid var(--rule); border-radius: 6px; margin: .35rem 0; padding: 0 .8rem; }
.finding[open] { padding-bottom: .5rem; }
.finding details > :not(summary) { background: var(--tint); padding: .5rem .7rem; }
dl { display: grid; grid-template-columns: 11rem minmax(0, 1fr); margin: 0; border-bottom: 1px solid var(--rule); }
dt, dd { margin: 0; padding: .35rem 0; border-top: 1px solid var(--rule); }
dt { font-size: 13px; padding-right: 1rem; }
.command { user-select: all; }
.status { border-radius: 4px; padding: 0 .4rem; background: var(--rule); }
.status.new { background: var(--bad); color: white; }
.status.fixed { background: var(--good); color: white; }
.problem { border-left: 4px solid var(--bad); padding-left: .7rem; }
.diff { width: 100%; table-layout: fixed; background: var(--tint); font-size: 13px; }
.diff td { border: 0; padding: 0 .7rem; white-space: pre-wrap; overflow-wrap: anywhere; vertical-align: top; }
.diff tr > :last-child { border-left: 1px solid var(--rule); }
.removed { background: #e5484d33; } .added { background: #30a46c33; }
figure { display: inline-block; width: min(100%, 34rem); margin: 0 1.5rem 1rem 0; }
svg text { font-size: 11px; fill: var(--quiet); }
.grid { stroke: var(--rule); } .line { fill: none; stroke: var(--accent); stroke-width: 2; }
@media (max-width: 50rem) { dl { display: block; } dd { border: 0; padding-top: 0; } figure { margin-right: 0; } }
</style></head><body>
)";

// With more new findings than this, they start folded, so that the first screen lists them.
constexpr ptrdiff_t kMostOpenFindings = 2;

std::string PrintCell(const Table::Column& column, std::string_view text) {
  if (column.title == "fired" && text.ends_with('%') && !text.starts_with('<')) {
    return fmt::format(R"(<td class="number bar" style="background-size: {0} 70%">{0}</td>)",
                       EscapeXml(text));
  }
  return fmt::format("<td{}>{}</td>", column.is_number ? R"( class="number")" : "",
                     EscapeXml(text));
}

std::string PrintSection(std::string_view id, std::string_view title, const Table& table) {
  if (table.rows.empty()) return {};
  std::string html =
      fmt::format("<h2 id=\"{}\">{}</h2>\n<div class=\"wide\"><table>\n<tr>", id, title);
  for (const Table::Column& column : table.columns) {
    html +=
        fmt::format("<th{}>{}</th>", column.is_number ? R"( class="number")" : "", column.title);
  }
  for (const std::vector<std::string>& row : table.rows) {
    html += "</tr>\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) html += PrintCell(table.columns[i], row[i]);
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
  const bool is_mesa = finding.pass.starts_with("mesa:");
  if (finding.fixed || finding.kind == FailureKind::kHang ||
      !(is_mesa || finding.pass.starts_with("spirv:"))) {
    return {};
  }
  const auto write = [&]() -> std::string {
    try {
      const ir::Case test_case = ir::Parse(finding.case_text, finding.id);
      return is_mesa ? emit::WriteNirTest(test_case, finding.id).source
                     : passes::spirv::MakeOptTest(test_case, emit::StepsOf(test_case));
    } catch (const ir::InputError& error) {
      return fmt::format("No test can be written: {}", error.what());
    }
  };
  return RunTask(write).output;
}

std::string PrintRow(std::string_view title, std::string_view html) {
  return fmt::format("<dt>{}</dt><dd>{}</dd>\n", EscapeXml(title), html);
}

std::string PrintCard(const FindingRecord& finding, const std::string& folder, bool is_open) {
  std::string rows = PrintRow(
      "Finding",
      fmt::format("<pre>{}: {} instructions, first seen after {:.2f} CPU seconds</pre>",
                  EscapeXml(finding.id), finding.instructions, finding.first_seen_seconds));
  std::string folded;
  for (const auto& [title, text] : finding.explanation.sections) {
    if (title.find("print-out") != std::string::npos) {
      folded += PrintFolded(title, text);
    } else {
      rows += PrintRow(
          title, title == "Diff" ? PrintSideBySide(text) : "<pre>" + EscapeXml(text) + "</pre>");
    }
  }
  // An empty explanation leaves only `Replay: COMMAND`, after an empty line.
  const std::string replay = Render({}, CasePath(folder, finding));
  rows += PrintRow("Replay", fmt::format(R"(<pre class="command">{}</pre>)",
                                         EscapeXml(replay.substr(replay.find(' ') + 1))));
  return fmt::format(
      R"(<details class="finding" id="{0}"{1}><summary><span class="status {2}">{2}</span> )"
      "<b>{3}</b> {4}: {5} <span "
      "class=\"quiet\">{10}</span></summary>\n<dl>\n{6}</dl>\n{7}{8}{9}</details>\n",
      EscapeXml(finding.id), is_open ? " open" : "", finding.status_name(), EscapeXml(finding.pass),
      ir::NameOf(finding.kind), EscapeXml(finding.explanation.summary), rows, folded,
      PrintFolded("The case", finding.case_text),
      PrintFolded("A test for the compiler's own tree", UpstreamTest(finding)),
      EscapeXml(finding.known_as));
}

}  // namespace

std::string PrintHtml(const CampaignRecord& record, const std::string& folder) {
  const RunRecord run = SumRuns(record.runs);
  std::string html = fmt::format("{}<h1>passdiff: {}</h1>\n<p>{}</p>\n<p class=\"quiet\">{} {}",
                                 kHead, Headline(run, record.findings), DescribeRun(run),
                                 record.runs.size(), record.runs.size() == 1 ? "run" : "runs");
  for (const auto& [name, version] : run.compilers) {
    html += fmt::format(" &middot; {} {}", EscapeXml(name), EscapeXml(version));
  }
  html += "</p>\n<nav><a href=\"#passes\">Passes</a><a href=\"#time\">Over time</a></nav>\n";
  for (const std::string& problem : ListProblems(run)) {
    html += fmt::format("<p class=\"problem\">{}</p>\n", EscapeXml(problem));
  }
  if (!record.findings.empty()) html += "<h2>Findings</h2>\n";
  const bool are_few =
      std::ranges::count_if(record.findings, &FindingRecord::fails_run) <= kMostOpenFindings;
  for (const FindingRecord& finding : record.findings) {
    html += PrintCard(finding, folder, are_few && finding.fails_run());
  }
  return html + PrintSection("passes", "Passes", PassTable(run, record.findings)) +
         PrintSection("reasons", "Cases with no verdict", ReasonTable(run, folder)) +
         "<h2 id=\"time\">Over time</h2>\n" + PlotTimeline(run.timeline) + "</body></html>\n";
}

}  // namespace passdiff::fuzz
