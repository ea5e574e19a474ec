#include "fuzz/triage/promote.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "fuzz/reduce/reducer.h"
#include "fuzz/triage/signature.h"
#include "ir/case_file.h"
#include "ir/input_error.h"
#include "ir/text.h"
#include "passes/pipeline.h"
#include "passes/registry.h"
#include "passes/sanitizers.h"

namespace passdiff::fuzz {
namespace {

using enum Judgement::Outcome;

// A case that is inconclusive still shows that the pass does not crash.
bool Passes(const Report& report) {
  return report.verdict == Verdict::kOk || report.verdict == Verdict::kInconclusive;
}

std::string Outcome(const Report& report) {
  if (report.failed()) return fmt::format("{} fails it: {}", report.pass, FailureNote(report));
  return Passes(report) ? "it passes" : fmt::format("it cannot be checked: {}", report.reason);
}

void AddNote(Entry& entry, std::string_view key, const std::string& value) {
  if (!entry.HasNote(key, value)) entry.test_case.notes.push_back({std::string(key), value});
}

Promotion Store(const Entry& entry, const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw ir::InputError(fmt::format("cannot make the folder {}: {}", folder, error.message()));
  const std::string text = ir::Print(entry.test_case);
  for (unsigned number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format("-{}", number);
    const std::string path = std::filesystem::path(folder) / (entry.name + suffix + ".sir");
    if (!std::filesystem::exists(path, error)) {
      ir::WriteFileAtomically(path, text);
      return {.path = path, .is_new = true};
    }
    if (ir::ReadFile(path) == text) return {.path = path};
  }
}

Judgement JudgeKnown(Checker& checker, const Entry& entry) {
  if (entry.Notes(kFailsNote).empty())
    return {kBroken, "it has no 'fails' note that names a version"};
  if (entry.HasNote(kNeedsNote, "sanitizer") && !passes::kSanitized)
    return {kSkipped, "it fails only under a sanitizer"};
  const Report report = FindFailure(checker, entry.test_case).first;
  const std::string version = FailsNote(entry.test_case.pipeline.back().name);
  if (!entry.HasNote(kFailsNote, version)) {
    return {kSkipped, fmt::format("it does not name {}, where {}", version, Outcome(report))};
  }
  if (entry.IsShownBy(report)) return {};
  return {kBroken, fmt::format("it should fail on {} as its notes say, but {}. If the bug is "
                               "fixed, move it to the regressions",
                               version, Outcome(report))};
}

}  // namespace

ir::NameList NamesOf(Shelf /*shelf*/) {
  static constexpr std::string_view kNames[] = {"regressions", "known"};
  return kNames;
}

Promotion Promote(Checker& checker, ir::Case test_case, Shelf shelf, const std::string& folder,
                  std::string name) {
  auto [report, pipeline] = FindFailure(checker, test_case);
  if (!report.failed() && (shelf == Shelf::kKnown || !Passes(report))) {
    throw ir::InputError(
        fmt::format("the case does not belong in {}: {}", ir::NameOf(shelf), Outcome(report)));
  }
  if (report.failed()) {
    test_case.pipeline = report.steps.empty() ? pipeline : report.steps;
    if (std::optional<Reduced> reduced =
            LooksReduced(test_case) ? std::nullopt : Reduce(checker, test_case)) {
      test_case = std::move(reduced->test_case);
      report = std::move(reduced->report);
    }
  }
  if (name.empty()) {
    name = report.failed() ? IdOf(report, SignatureOf(test_case, report))
                           : fmt::format("{}-{:08x}", FileNameOf(test_case.pipeline.back().name),
                                         Fingerprint(test_case.shader) >> 32);
  }
  Entry entry = {std::move(name), std::move(test_case)};
  if (report.failed()) AddNote(entry, kFailureNote, FailureNote(report));
  if (shelf == Shelf::kKnown) AddNote(entry, kFailsNote, FailsNote(report.pass));
  Promotion promotion = Store(entry, folder);
  promotion.fails = report.failed();
  return promotion;
}

Judgement Judge(Checker& checker, const Entry& entry, Shelf shelf) {
  if (entry.test_case.pipeline.empty()) return {kBroken, "it names no pass"};
  for (const ir::PassCall& call : entry.test_case.pipeline) {
    const std::string compiler = call.name.substr(0, call.name.find(':'));
    if (passes::FindCompiler(compiler) == nullptr)
      return {kSkipped, "this build has no " + compiler};
  }
  if (shelf == Shelf::kKnown) return JudgeKnown(checker, entry);
  const Report report = FindFailure(checker, entry.test_case).first;
  return Passes(report) ? Judgement{} : Judgement{kBroken, Outcome(report)};
}

}  // namespace passdiff::fuzz
