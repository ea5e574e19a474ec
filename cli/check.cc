// `check`: judges passes on given files.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/check_file.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/load.h"
#include "cli/output.h"
#include "fuzz/process/child.h"
#include "fuzz/process/message.h"
#include "ir/text.h"
#include "passes/pipeline.h"

namespace passdiff::cli {
namespace {

using fuzz::Verdict;

constexpr size_t kMaxBatch = 32;

std::vector<CheckRequest> ReadRequests(const std::vector<std::string>& arguments) {
  std::vector<CheckRequest> requests;
  for (const std::string& argument : arguments) {
    CheckRequest& request = requests.emplace_back(CheckRequest{.name = argument});
    for (const passes::Target& target :
         passes::ParseTargets({&argument, 1}, /*with_pipelines=*/false)) {
      request.pipelines.push_back(ir::ParsePipeline(target.name));
    }
  }
  return requests;
}

// Users get four verdicts, and the reason tells the rest.
std::string_view VerdictName(Verdict verdict) {
  if (verdict == Verdict::kHarnessFault) return ir::NameOf(Verdict::kInconclusive);
  return ir::NameOf(verdict == Verdict::kUnmetPrecondition ? Verdict::kUnsupported : verdict);
}

std::string ReasonOf(const CheckRow& row) {
  return (row.facts.verdict == Verdict::kHarnessFault ? "fault of the harness: " : "") + row.reason;
}

Json ToJson(const std::string& file, const CheckRow& row) {
  const bool failed = row.facts.verdict == Verdict::kFailed;
  Json json = {{"file", file},
               {"verdict", VerdictName(row.facts.verdict)},
               {"pass", row.pass},
               {"kind", failed ? ir::NameOf(row.facts.kind) : ""},
               {"instructions", row.facts.instructions},
               {"changed", row.facts.changed},
               {row.facts.is_bad_input ? "error" : "reason", ReasonOf(row)}};
  if (!row.entry_point.empty()) json["entry_point"] = row.entry_point;
  if (failed) json["pipeline"] = row.pipeline;
  return json;
}

std::string ToText(const std::string& file, const CheckRow& row) {
  std::string note = ReasonOf(row);
  if (row.facts.verdict == Verdict::kFailed) {
    note = fmt::format("{}: {}", ir::NameOf(row.facts.kind), note);
  } else if (row.facts.verdict == Verdict::kOk && !row.facts.changed) {
    note = "the shader is unchanged";
  }
  std::string text = fmt::format("{:<12} {}", VerdictName(row.facts.verdict), file);
  if (!row.entry_point.empty()) text += ", entry point " + row.entry_point;
  if (!row.pass.empty()) text += "  " + row.pass;
  if (!note.empty()) text += "  (" + note + ")";
  return text + "\n" + (row.explanation.empty() ? "" : row.explanation + "\n");
}

class Results {
 public:
  explicit Results(bool json) : json_(json), console_(json) {}

  void Add(std::span<const std::string> files, const fuzz::TaskResult& task) {
    if (!task.death.empty()) {
      return Add(files.front(), {.facts = {.verdict = Verdict::kHarnessFault},
                                 .reason = "the check " + task.death});
    }
    const std::vector<std::string_view> messages = fuzz::Unpack(task.output);
    for (size_t i = 0; i < files.size(); ++i) {
      for (const CheckRow& row : UnpackRows(messages[i])) Add(files[i], row);
    }
  }

  void Progress(size_t done, size_t files) {
    console_.Progress(fmt::format("[{}/{}] {}", done, files, Counts()));
  }

  ExitStatus Finish() {
    if (json_) PrintJson({{"results", rows_}});
    if (!json_ && rows_.size() > 1) console_.Print(Counts() + "\n");
    if (verdicts_.contains(Verdict::kFailed)) return ExitStatus::kFailure;
    if (verdicts_.contains(Verdict::kHarnessFault)) return ExitStatus::kHarness;
    if (has_bad_input_) return ExitStatus::kUsage;
    if (verdicts_.contains(Verdict::kOk)) return ExitStatus::kOk;
    console_.Warn("no file could be judged");
    return ExitStatus::kUsage;
  }

 private:
  void Add(const std::string& file, const CheckRow& row) {
    rows_.push_back(ToJson(file, row));
    ++verdicts_[row.facts.verdict];
    ++counts_[row.facts.is_bad_input ? "in error" : VerdictName(row.facts.verdict)];
    has_bad_input_ |= row.facts.is_bad_input;
    if (row.facts.is_bad_input) {
      const bool names_file = row.reason.find(file) != std::string::npos;
      console_.Warn(names_file ? row.reason : file + ": " + row.reason);
    } else if (!json_) {
      console_.Print(ToText(file, row));
    }
  }

  std::string Counts() const {
    std::string text;
    for (const auto& [name, count] : counts_) {
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name);
    }
    return text;
  }

  bool json_;
  Console console_;
  Json rows_ = Json::array();
  std::map<Verdict, size_t> verdicts_;
  std::map<std::string_view, size_t> counts_;  // By the name that users see.
  bool has_bad_input_ = false;
};

ExitStatus Check(const Arguments& arguments) {
  const std::vector<CheckRequest> requests = ReadRequests(arguments.List("--pass"));
  const unsigned jobs = arguments.Number("--jobs", 1, kMaxJobs).value_or(fuzz::AvailableCores());
  const std::vector<std::string> files = FindCases(arguments.List("FILE"));
  Results results(arguments.json());
  const auto check = [&](std::span<const std::string> batch) {
    std::string message;
    for (const std::string& file : batch) {
      message += fuzz::Pack({PackRows(CheckFile(file, requests, !arguments.json()))});
    }
    return message;
  };
  // A process takes several files, since glslang is slow to start.
  const size_t size = std::clamp<size_t>(files.size() / jobs / 4, 1, kMaxBatch);
  const auto batch = [&](size_t i) {
    return std::span(files).subspan(i * size, std::min(size, files.size() - i * size));
  };
  fuzz::RunTasks((files.size() + size - 1) / size, jobs, [&](size_t i) { return check(batch(i)); },
                 [&](size_t i, const fuzz::TaskResult& task) {
                   if (task.death.empty() || size == 1) {
                     results.Add(batch(i), task);
                   } else {
                     for (const std::string& file : batch(i)) {
                       results.Add({&file, 1}, fuzz::RunTask([&] { return check({&file, 1}); }));
                     }
                   }
                   results.Progress(i * size + batch(i).size(), files.size());
                 });
  return results.Finish();
}

}  // namespace

Command CheckCommand() {
  using enum Option::Count;
  return {
      "check",
      "Check passes on cases, shaders or folders of them",
      {
          {"FILE", kOneOrMore, "", "A case, a shader or a folder"},
          {"--pass", kAny, "PASS",
           "A pipeline or a compiler, in place of each case's own pipeline. It may be repeated"},
          {"-j,--jobs", kOptional, "N", "How many files at a time (default: one a core)"},
      },
      Check};
}

}  // namespace passdiff::cli
