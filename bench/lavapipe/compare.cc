// Usage: compare COUNT [FIRST_SEED]   runs generated shaders until COUNT have been compared
//        compare FILE...              runs those cases
// Each case that lavapipe disagrees on, or dies of, is saved in the current folder.

#include <fmt/core.h>

#include <map>
#include <string>
#include <vector>

#include "bench/lavapipe/cross_check.h"
#include "fuzz/process/child.h"
#include "fuzz/process/message.h"
#include "ir/case_file.h"
#include "ir/text.h"

namespace passdiff::bench {
namespace {

constexpr uint32_t kSize = 120;
constexpr uint64_t kBatch = 100;
constexpr char kTraced[] = "traced: ";

struct Totals {
  std::map<std::string, uint64_t> outcomes;
  uint64_t compared = 0;
  uint64_t words = 0;
  uint64_t failures = 0;
};

void SaveFailure(uint64_t seed, std::string_view reason, Totals& totals) {
  ir::Case test_case;
  GenerateComputeCase(seed, kSize, test_case);
  const std::string path = fmt::format("lavapipe-{}.sir", seed);
  ir::WriteFileAtomically(path, ir::Print(test_case));
  fmt::print("{}: {}\n", path, reason);
  std::fflush(stdout);
  ++totals.failures;
}

// In a process of its own, since lavapipe may die of a shader.
void CompareBatch(uint64_t first, uint64_t count, Totals& totals) {
  const fuzz::TaskResult task = fuzz::RunTask([&] {
    Device device(/*optimizes=*/false);
    ir::Case test_case;
    std::string message;
    for (uint64_t seed = first; seed < first + count; ++seed) {
      GenerateComputeCase(seed, kSize, test_case);
      const Opinion opinion = CrossCheck(device, test_case);
      message +=
          fuzz::Pack({fuzz::AsField(opinion.kind), fuzz::AsField(opinion.words), opinion.reason});
    }
    return message;
  });
  if (!task.death.empty() && count > 1) {
    CompareBatch(first, count / 2, totals);
    return CompareBatch(first + count / 2, count - count / 2, totals);
  }
  if (!task.death.empty()) {
    ++totals.outcomes["lavapipe dies"];
    return SaveFailure(first, "the process " + task.death, totals);
  }
  const std::vector<std::string_view> fields = fuzz::Unpack(task.output);
  for (uint64_t i = 0; i < count; ++i) {
    const auto kind = fuzz::FromField<Opinion::Kind>(fields[3 * i]);
    const std::string_view reason = fields[3 * i + 2];
    if (kind == Opinion::Kind::kSkipped) {
      ++totals.outcomes[fmt::format("skipped: {}", reason)];
      continue;
    }
    ++totals.compared;
    totals.words += fuzz::FromField<uint64_t>(fields[3 * i + 1]);
    ++totals.outcomes[kind == Opinion::Kind::kTraced   ? kTraced + std::string(reason)
                      : kind == Opinion::Kind::kAgrees ? "agree"
                                                       : "disagree"];
    if (kind == Opinion::Kind::kDisagrees) SaveFailure(first + i, reason, totals);
  }
}

int CompareGenerated(uint64_t count, uint64_t seed) {
  Totals totals;
  while (totals.compared < count) {
    const uint64_t batch = std::min(kBatch, count - totals.compared);
    CompareBatch(seed, batch, totals);
    seed += batch;
  }
  for (const auto& [outcome, cases] : totals.outcomes) fmt::print("{:>7} {}\n", cases, outcome);
  fmt::print("{} written words compared in {:.0f} CPU seconds\n", totals.words,
             fuzz::ReapedCpuSeconds());
  return totals.failures == 0 ? 0 : 1;
}

int CompareFiles(const std::vector<std::string>& paths) {
  int status = 0;
  for (const std::string& path : paths) {
    const fuzz::TaskResult task = fuzz::RunTask([&] {
      Device device(/*optimizes=*/false);
      const Opinion opinion = CrossCheck(device, ir::ReadCase(path));
      return (opinion.kind == Opinion::Kind::kTraced ? kTraced : "") + opinion.reason;
    });
    const std::string trouble = task.output + task.death;
    fmt::print("{}: {}\n", path, trouble.empty() ? "agrees" : trouble);
    std::fflush(stdout);
    if (!trouble.empty() && !trouble.starts_with(kTraced)) status = 1;
  }
  return status;
}

}  // namespace
}  // namespace passdiff::bench

int main(int argc, char** argv) {
  using namespace passdiff::bench;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty()) {
    fmt::print(stderr, "usage: compare COUNT [FIRST_SEED] | FILE...\n");
    return 2;
  }
  // lavapipe's threads would not survive a fork, so this process never starts it.
  const passdiff::fuzz::TaskResult start = passdiff::fuzz::RunTask(
      [] { return std::string(Device(/*optimizes=*/false).properties().deviceName); });
  if (!start.death.empty()) return 3;
  fmt::print("{}\n", start.output);
  std::fflush(stdout);
  if (arguments[0].ends_with(".sir")) return CompareFiles(arguments);
  return CompareGenerated(std::stoull(arguments[0]), argc > 2 ? std::stoull(arguments[1]) : 0);
}
