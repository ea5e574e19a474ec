// Usage: bazel run //bench:reduction -- [CASES [SIZE [TARGET [FOLDER]]]]
//
// Reduces that many failing generated cases of about that size, from the passes in turn, and prints
// how small they get and how long it takes. With a folder, the reduced cases go there.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "fuzz/generate/generator.h"
#include "fuzz/reduce/reducer.h"
#include "fuzz/triage/signature.h"
#include "ir/case_file.h"
#include "ir/text.h"

namespace passdiff::fuzz {
namespace {

constexpr uint64_t kSeedsPerCase = 300;  // After that, the passes count as sound.
constexpr size_t kLargestShare = 8;      // No family gets more than one in so many of the cases.

struct Samples {
  std::vector<double> original;
  std::vector<double> reduced;
  std::vector<double> checks;
  std::vector<double> seconds;
  unsigned undefined = 0;  // Reduced cases that are inconclusive although the original was not.
};

double Quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  return values[std::lround(fraction * static_cast<double>(values.size() - 1))];
}

void Print(std::string_view name, const std::vector<double>& values) {
  fmt::print("{:<22} median {:<8.4g} 95% {:<8.4g} most {:.4g}\n", name, Quantile(values, 0.5),
             Quantile(values, 0.95), Quantile(values, 1));
}

void Measure(Checker& checker, const ir::Case& test_case, const Report& report,
             const std::string& folder, Samples& samples) {
  const double start = ProcessCpuSeconds() + checker.cpu_seconds();
  const std::optional<Reduced> reduced = Reduce(checker, test_case);
  if (!reduced) return;
  samples.seconds.push_back(ProcessCpuSeconds() + checker.cpu_seconds() - start);
  samples.original.push_back(test_case.shader.CountInstructions());
  samples.reduced.push_back(reduced->test_case.shader.CountInstructions());
  samples.checks.push_back(reduced->checks);
  if (report.conclusive_inputs != 0 && reduced->report.conclusive_inputs == 0) ++samples.undefined;
  if (folder.empty()) return;
  const Signature signature = SignatureOf(reduced->test_case, reduced->report);
  const std::string name =
      fmt::format("{}.{}", IdOf(reduced->report, signature), samples.seconds.size());
  ir::WriteFileAtomically(fmt::format("{}/{}.sir", folder, name), ir::Print(reduced->test_case));
  fmt::print("{} {} {:.3f} {}\n", name, samples.reduced.back(), samples.seconds.back(),
             Describe(signature.traits));
}

int Main(std::vector<std::string> arguments) {
  const std::vector<std::string> defaults = {"60", "750", "mesa", ""};
  while (arguments.size() < defaults.size()) arguments.push_back(defaults[arguments.size()]);
  const size_t count = std::stoul(arguments[0]);
  const uint32_t size = std::stoul(arguments[1]);
  const std::vector<passes::Target> targets = passes::ParseTargets({&arguments[2], 1}, false);

  Checker checker;
  Generator generator;
  ir::Case test_case;
  Samples samples;
  std::map<uint64_t, size_t> families;
  for (uint64_t seed = 0; samples.seconds.size() < count && seed < kSeedsPerCase * count; ++seed) {
    generator.Generate(seed, targets[seed % targets.size()], size, test_case);
    const uint32_t instructions = test_case.shader.CountInstructions();
    if (instructions < size * 3 / 4 || instructions > size * 3 / 2) continue;
    const Report report = checker.Check(test_case);
    if (!report.failed()) continue;
    if (targets.size() > 1 && families[FamilyOf(report)]++ > count / kLargestShare) continue;
    Measure(checker, test_case, report, arguments[3], samples);
  }
  fmt::print("{} cases reduced, {} of them to an undefined one\n", samples.seconds.size(),
             samples.undefined);
  if (samples.seconds.empty()) return 1;
  Print("instructions before", samples.original);
  Print("instructions after", samples.reduced);
  Print("checks", samples.checks);
  Print("CPU seconds", samples.seconds);
  return 0;
}

}  // namespace
}  // namespace passdiff::fuzz

int main(int argc, char** argv) { return passdiff::fuzz::Main({argv + 1, argv + argc}); }
