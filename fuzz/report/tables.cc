#include "fuzz/report/tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace passdiff::fuzz {
namespace {

// Anything above nothing shows as more than 0.
std::string Percent(uint64_t part, uint64_t whole) {
  if (part == 0) return "0";
  const double percent = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  return percent < 0.1 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

std::vector<std::string> PassRow(const std::string& name, const Tally& tally,
                                 const std::vector<FindingRecord>& findings) {
  std::vector<FindingRecord> own;
  for (const FindingRecord& finding : findings) {
    if (finding.pass == name) own.push_back({.status = finding.status, .fixed = finding.fixed});
  }
  return {name,
          std::to_string(tally.cases),
          tally.changed == 0 ? "never" : Percent(tally.changed, tally.cases),
          Percent(tally.inconclusive, tally.cases),
          Percent(tally.blocked, tally.cases),
          std::to_string(tally.failed),
          own.empty() ? "" : CountFindings(own)};
}

}  // namespace

Table PassTable(const RunRecord& run, const std::vector<FindingRecord>& findings) {
  Table table{.columns = {{"pass"},
                          {"cases", true},
                          {"fired", true},
                          {"inconclusive", true},
                          {"blocked", true},
                          {"failures", true},
                          {"findings"}}};
  for (const auto* tallies : {&run.passes, &run.pipelines}) {
    for (const auto& [name, tally] : *tallies) table.rows.push_back(PassRow(name, tally, findings));
  }
  return table;
}

Table ReasonTable(const RunRecord& run, const std::string& folder) {
  std::vector<Reason> reasons = run.reasons;
  std::ranges::sort(reasons, std::greater(), [](const Reason& reason) {
    return std::tie(reason.verdict, reason.cases, reason.text);
  });
  Table table{.columns = {{"not judged"}, {"cases", true}, {"reason"}}};
  for (const Reason& reason : reasons) {
    table.rows.push_back(
        {std::string(ir::NameOf(reason.verdict)), std::to_string(reason.cases),
         reason.text + (reason.file.empty() ? "" : fmt::format(" ({}/{})", folder, reason.file))});
  }
  return table;
}

Table FindingTable(const std::vector<FindingRecord>& findings) {
  Table table{
      .columns = {
          {"finding"}, {"status"}, {"pass"}, {"kind"}, {"instructions", true}, {"summary"}}};
  for (const FindingRecord& finding : findings) {
    table.rows.push_back({finding.id, std::string(finding.status_name()), finding.pass,
                          std::string(ir::NameOf(finding.kind)),
                          std::to_string(finding.instructions), finding.explanation.summary});
  }
  return table;
}

std::string PrintTable(const Table& table) {
  if (table.rows.empty()) return {};
  std::vector<std::vector<std::string>> lines(1);
  for (const Table::Column& column : table.columns) lines[0].push_back(column.title);
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<size_t> widths(table.columns.size());
  for (const auto& line : lines) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const auto& line : lines) {
    for (size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - line[i].size(), ' ');
      text += (table.columns[i].is_number ? padding + line[i] : line[i] + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string CountFindings(const std::vector<FindingRecord>& findings) {
  const ir::NameList names = NamesOf(FindingStatus{});
  std::vector<std::string_view> statuses(names.begin(), names.end());
  statuses.emplace_back("fixed");
  std::vector<std::string> parts;
  for (const std::string_view status : statuses) {
    const auto count = std::ranges::count(findings, status, &FindingRecord::status_name);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, status));
  }
  return parts.empty() ? "no findings" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string Headline(const RunRecord& run, const std::vector<FindingRecord>& findings) {
  return CountFindings(findings) + (run.interrupted ? " (interrupted)" : "");
}

std::string DescribeRun(const RunRecord& run) {
  std::string text = fmt::format(
      "{} cases of {} instructions on average in {:.1f} CPU seconds, {:.1f} of them in triage.",
      run.tally.cases, run.totals.instructions / std::max<uint64_t>(run.tally.cases, 1),
      run.cpu_seconds, run.triage_seconds);
  const auto add = [&](std::string_view label, uint64_t count) {
    if (count > 0) text += fmt::format(" {}: {}.", label, count);
  };
  add("Earlier cases replayed", run.totals.replayed);
  add("Failures taken for repeats", run.totals.put_aside);
  add("Workers replaced after a crash", run.totals.restarts);
  add("Deaths of a worker that did not repeat", run.totals.unrepeated);
  add("Cases cut off at the end", run.totals.abandoned);
  return text;
}

std::vector<std::string> ListProblems(const RunRecord& run) {
  std::vector<std::string> problems = run.errors;
  if (run.totals.harness_faults > 0) {
    problems.push_back(fmt::format("passdiff itself was at fault in {} cases, which test nothing",
                                   run.totals.harness_faults));
  }
  for (const std::string& name : run.never_fired) {
    problems.push_back(name + " never fired, so it was not tested");
  }
  return problems;
}

}  // namespace passdiff::fuzz
