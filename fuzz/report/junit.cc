// JUnit XML. A new finding is a failure and any other open one is skipped, so that the report of
// one run is red exactly when its exit status is not 0.
#include <fmt/core.h>

#include "fuzz/campaign/record_json.h"
#include "fuzz/report/markup.h"
#include "fuzz/report/report.h"
#include "fuzz/report/tables.h"

namespace passdiff::fuzz {
namespace {

class Suite {
 public:
  // `outcome` is the element within the test case: `failure`, `error`, `skipped`, or none.
  void Add(std::string_view group, std::string_view name, std::string_view outcome,
           std::string_view message, std::string_view details = {}) {
    ++counts_[""];
    body_ += fmt::format(R"(    <testcase classname="{}" name="{}" time="0">)", EscapeXml(group),
                         EscapeXml(name));
    if (outcome.empty()) {
      body_ += fmt::format("<system-out>{}</system-out>", EscapeXml(message));
    } else {
      ++counts_[outcome];
      body_ += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", outcome, EscapeXml(message),
                           EscapeXml(details));
    }
    body_ += "</testcase>\n";
  }

  std::string Print(double seconds) {
    const std::string attributes = fmt::format(
        R"(name="passdiff" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
        counts_[""], counts_["failure"], counts_["error"], counts_["skipped"], seconds);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuites {0}>\n  <testsuite {0}>\n{1}  </testsuite>\n</testsuites>\n",
        attributes, body_);
  }

 private:
  std::string body_;
  std::map<std::string_view, unsigned> counts_;  // By outcome; all of them under the empty one.
};

}  // namespace

std::string PrintJUnit(const CampaignRecord& record, const std::string& folder) {
  const RunRecord run = SumRuns(record.runs);
  Suite suite;
  for (const FindingRecord& finding : record.findings) {
    const std::string_view outcome = finding.fixed         ? ""
                                     : finding.fails_run() ? "failure"
                                                           : "skipped";
    suite.Add(finding.pass, finding.id, outcome,
              fmt::format("{} {}: {}", finding.status_name(), ir::NameOf(finding.kind),
                          finding.explanation.summary),
              Render(finding.explanation, CasePath(folder, finding)));
  }
  for (const auto* tallies : {&run.passes, &run.pipelines}) {
    for (const auto& [name, tally] : *tallies) {
      suite.Add(name, "fires", tally.changed == 0 ? "skipped" : "",
                fmt::format("fired in {} of {} cases", tally.changed, tally.cases));
    }
  }
  for (const std::string& problem : ListProblems(run)) {
    suite.Add("passdiff", problem, "error", problem, PrintTable(ReasonTable(run, folder)));
  }
  return suite.Print(run.cpu_seconds);
}

}  // namespace passdiff::fuzz
