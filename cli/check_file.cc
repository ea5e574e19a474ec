#include "cli/check_file.h"

#include <algorithm>
#include <optional>

#include "cli/load.h"
#include "fuzz/oracle/oracle.h"
#include "fuzz/process/child.h"
#include "fuzz/process/message.h"
#include "fuzz/triage/explanation.h"
#include "ir/text.h"
#include "passes/pipeline.h"

namespace passdiff::cli {
namespace {

using fuzz::Verdict;

// One check: a pipeline of a request, with one sample of its open parameters.
struct Trial {
  size_t pipeline = 0;
  ir::Pipeline sampled;
};

CheckRow RowOf(const fuzz::Result& result) {
  CheckRow row{.facts = {.verdict = result.verdict}, .reason = result.reason};
  row.facts.changed = std::ranges::any_of(
      result.steps, [](const fuzz::StepRecord& step) { return step.changed && !step.inserted; });
  if (const std::optional<fuzz::Failure>& failure = result.failure) {
    row.facts.kind = failure->kind;
    row.pass = failure->pass->name;
    row.reason = failure->mismatch ? Describe(*failure->mismatch) : failure->site;
  }
  return row;
}

// The rows of as many of the trials as one process can vouch for, which is at least one. A pass may
// have spoilt the heap, so only the first trial of a process can count as a failure or a fault.
std::vector<CheckRow> RunTrials(ir::Case& test_case, std::span<const Trial> trials) {
  const fuzz::TaskResult task = fuzz::RunTask([&] {
    std::vector<CheckRow> rows;
    fuzz::Oracle oracle;
    for (const Trial& trial : trials) {
      test_case.pipeline = trial.sampled;
      const fuzz::Result& result =
          oracle.Check(test_case, {.always_check_round_trip = rows.empty()});
      const bool is_bad = result.failure || result.verdict == Verdict::kHarnessFault;
      if (!is_bad || rows.empty()) rows.push_back(RowOf(result));
      if (is_bad || result.taints) break;
    }
    return PackRows(rows);
  });
  if (task.death.empty()) return UnpackRows(task.output);
  if (trials.size() > 1) return RunTrials(test_case, trials.first(1));
  return {{.facts = {.verdict = Verdict::kHarnessFault}, .reason = "the check " + task.death}};
}

// The verdict that speaks for several trials is the one that comes first here.
size_t Rank(const CheckRow& row) {
  constexpr Verdict kOrder[] = {Verdict::kHarnessFault, Verdict::kOk, Verdict::kInconclusive};
  return std::ranges::find(kOrder, row.facts.verdict) - kOrder;
}

void AddDetails(const std::string& path, const ir::Case& test_case, bool is_own_pipeline,
                bool explain, CheckRow& row) {
  row.pipeline = ir::Print(test_case.pipeline);
  if (!explain) return;
  if (const std::optional<fuzz::Explanation> explanation = fuzz::Explain(test_case)) {
    row.explanation = Render(*explanation, path);
    // The text ends with the replay command.
    const size_t end = row.explanation.find_last_not_of('\n') + 1;
    if (!is_own_pipeline) row.explanation.insert(end, " --pass '" + row.pipeline + "'");
  }
}

std::vector<CheckRow> CheckRequested(const std::string& path, ir::Case& test_case,
                                     const CheckRequest& request, bool is_own, bool explain) {
  std::vector<Trial> trials;
  for (size_t i = 0; i < request.pipelines.size(); ++i) {
    for (ir::Pipeline& sampled : passes::SampleArguments(request.pipelines[i])) {
      trials.push_back({i, std::move(sampled)});
    }
  }
  std::vector<CheckRow> rows;
  std::optional<CheckRow> summary;
  bool changed = false;
  for (size_t next = 0; next < trials.size();) {
    for (CheckRow& row : RunTrials(test_case, std::span(trials).subspan(next))) {
      const Trial& trial = trials[next++];
      if (row.facts.verdict != Verdict::kFailed) {
        changed |= row.facts.changed;
        if (!summary || Rank(row) < Rank(*summary)) summary = std::move(row);
        continue;
      }
      test_case.pipeline = trial.sampled;
      AddDetails(path, test_case, is_own, explain, rows.emplace_back(std::move(row)));
      while (next < trials.size() && trials[next].pipeline == trial.pipeline) ++next;
    }
  }
  if (summary && (rows.empty() || summary->facts.verdict == Verdict::kHarnessFault)) {
    summary->pass = request.name;
    summary->facts.changed = changed;
    rows.push_back(*std::move(summary));
  }
  return rows;
}

std::vector<CheckRow> CheckCase(const std::string& path, ir::Case& test_case,
                                std::span<const CheckRequest> requests, bool explain) {
  const CheckRequest own{ir::Print(test_case.pipeline), {test_case.pipeline}};
  const bool is_own = requests.empty();
  if (is_own && test_case.pipeline.empty()) {
    throw ir::InputError("the file names no pass; give one with --pass");
  }
  std::vector<CheckRow> rows;
  for (const CheckRequest& request : is_own ? std::span(&own, 1) : requests) {
    for (CheckRow& row : CheckRequested(path, test_case, request, is_own, explain)) {
      row.facts.instructions = test_case.shader.CountInstructions();
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace

std::vector<CheckRow> CheckFile(const std::string& path, std::span<const CheckRequest> requests,
                                bool explain) {
  try {
    std::vector<CheckRow> rows;
    std::vector<LoadedCase> cases = LoadCases(path);
    for (auto& [entry_point, test_case, unsupported] : cases) {
      for (CheckRow& row : unsupported.empty() ? CheckCase(path, test_case, requests, explain)
                                               : std::vector<CheckRow>{{.reason = unsupported}}) {
        if (cases.size() > 1) row.entry_point = entry_point;
        rows.push_back(std::move(row));
      }
    }
    return rows;
  } catch (const ir::InputError& error) {
    return {{.facts = {.is_bad_input = true}, .reason = error.what()}};
  }
}

std::string PackRows(std::span<const CheckRow> rows) {
  std::string message;
  for (const CheckRow& row : rows) {
    message += fuzz::Pack({fuzz::Pack({fuzz::AsField(row.facts), row.entry_point, row.pass,
                                       row.reason, row.pipeline, row.explanation})});
  }
  return message;
}

std::vector<CheckRow> UnpackRows(std::string_view message) {
  std::vector<CheckRow> rows;
  for (const std::string_view row : fuzz::Unpack(message)) {
    const std::vector<std::string_view> fields = fuzz::Unpack(row);
    rows.push_back({fuzz::FromField<CheckRow::Facts>(fields[0]), std::string(fields[1]),
                    std::string(fields[2]), std::string(fields[3]), std::string(fields[4]),
                    std::string(fields[5])});
  }
  return rows;
}

}  // namespace passdiff::cli
