// Usage: speed [CASES]
// The CPU time of one check of a spirv-opt pass at 250 instructions: by passdiff's oracle, and by
// running the module on lavapipe before and after the pass.

#include <fmt/core.h>

#include <string>
#include <vector>

#include "bench/lavapipe/cross_check.h"
#include "fuzz/oracle/oracle.h"
#include "fuzz/process/child.h"
#include "passes/spirv/export/export.h"
#include "passes/spirv/pass_table.h"
#include "passes/spirv/tools.h"

namespace passdiff::bench {
namespace {

namespace spirv = passes::spirv;

// Of the module's, since that is what spirv-opt's cost follows.
constexpr size_t kInstructions = 250;
constexpr size_t kTolerance = 25;
constexpr size_t kLavapipeShare = 20;  // It gets one case in this many.

// In instructions; 0 if there is none.
size_t SizeOfExport(const ir::Case& test_case) {
  try {
    const Words module = spirv::Export(test_case.shader, test_case.spirv.idioms);
    size_t count = 0;
    for (size_t at = spirv::kHeaderWords; at < module.size(); at += module[at] >> 16) ++count;
    return count;
  } catch (const spirv::Inexpressible&) {
    return 0;
  }
}

// Cases of one pass each, which passes and changes the shader. Those are the costly ones.
std::vector<ir::Case> MakeCases(size_t count, bool by_module) {
  std::vector<ir::Case> cases;
  fuzz::Oracle oracle;
  ir::Case test_case;
  for (uint64_t seed = 0; cases.size() < count; ++seed) {
    GenerateComputeCase(seed, by_module ? 120 : kInstructions, test_case);
    const size_t size = by_module ? SizeOfExport(test_case) : test_case.shader.CountInstructions();
    if (size + kTolerance < kInstructions || size > kInstructions + kTolerance) continue;
    const fuzz::Result& result = oracle.Check(test_case);
    if (result.verdict == fuzz::Verdict::kOk && result.steps.size() == 1 &&
        result.steps[0].changed && result.steps[0].step.pass->parts.empty()) {
      cases.push_back(test_case);
    }
  }
  return cases;
}

double OracleMilliseconds(const std::vector<ir::Case>& cases) {
  fuzz::Oracle oracle;
  const double start = fuzz::CpuSeconds();
  for (const ir::Case& test_case : cases) oracle.Check(test_case);
  return 1000 * (fuzz::CpuSeconds() - start) / static_cast<double>(cases.size());
}

double LavapipeMilliseconds(const std::vector<ir::Case>& cases, bool optimizes) {
  return std::stod(fuzz::RunTask([&] {
                     Device device(optimizes);
                     std::vector<passes::OpenStep> steps;
                     const double start = fuzz::CpuSeconds();
                     double runs = 0;
                     for (size_t i = 0; i < cases.size(); i += kLavapipeShare) {
                       const Words before = spirv::Export(cases[i].shader, cases[i].spirv.idioms);
                       if (CrossCheck(device, cases[i], before).words == 0) continue;
                       passes::Bind(cases[i].pipeline, steps);
                       Words after;
                       spirv::Optimize(before, spirv::FlagOf(steps[0].step), after);
                       spirv::Validate(after, /*with_names=*/false);
                       CrossCheck(device, cases[i], after);
                       ++runs;
                     }
                     return std::to_string(1000 * (fuzz::CpuSeconds() - start) / runs);
                   }).output);
}

}  // namespace
}  // namespace passdiff::bench

int main(int argc, char** argv) {
  using namespace passdiff::bench;
  const size_t count = argc > 1 ? std::stoull(argv[1]) : 1000;
  fmt::print("CPU ms a check     passdiff   lavapipe   lavapipe without LLVM's passes\n");
  for (const bool by_module : {true, false}) {
    const std::vector<passdiff::ir::Case> cases = MakeCases(count, by_module);
    const double ours = OracleMilliseconds(cases);
    const double full = LavapipeMilliseconds(cases, /*optimizes=*/true);
    const double quick = LavapipeMilliseconds(cases, /*optimizes=*/false);
    fmt::print("{:<18} {:>8.2f} {:>10.1f} {:>10.1f}   ({:.0f} and {:.0f} times as much)\n",
               by_module ? "250 of SPIR-V" : "250 of the IR", ours, full, quick, full / ours,
               quick / ours);
    std::fflush(stdout);
  }
}
