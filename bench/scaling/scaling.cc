// Prints how the CPU time of each built-in pass, and of its Mesa namesake, grows with the shader:
//
//   bazel run //bench/scaling
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "bench/scaling/workloads.h"
#include "fuzz/process/child.h"
#include "ir/text.h"
#include "passes/pipeline.h"
#include "passes/registry.h"

namespace passdiff::bench {
namespace {

constexpr std::array<unsigned, 3> kSizes = {1'000, 10'000, 100'000};
// Ten times the size can take a hundred times as long, so a pass this slow is not run again.
constexpr double kSlowSeconds = 0.05;

struct Sample {
  double seconds = 0;
  uint32_t instructions = 0;  // Before and after the pass together.
  bool progress = false;
};

passes::Step StepFor(const passes::Pass& pass) {
  const bool has_budget = pass.name.ends_with("lower_const_arrays_to_uniforms");
  ir::PassCall call{.name = std::string(pass.name)};
  if (has_budget) call.arguments.push_back({"max", std::to_string(pass.parameters[0].limit)});
  std::vector<passes::OpenStep> steps;
  passes::Bind({call}, steps);
  return steps.front().step;
}

// Runs the lowerings that the step needs. `shader` follows the compiler's.
bool Establish(passes::Compiler& compiler, const passes::Step& step, ir::Shader& shader) {
  for (const passes::Precondition& precondition : step.pass->preconditions) {
    if (precondition.holds(shader, step.arguments)) continue;
    if (precondition.established_by.empty()) return false;
    std::vector<passes::OpenStep> lowerings;
    passes::Bind(ir::ParsePipeline(precondition.established_by), lowerings);
    for (const passes::OpenStep& lowering : lowerings) {
      bool progress = false;
      if (!Establish(compiler, lowering.step, shader) || compiler.Run(lowering.step, progress) ||
          compiler.ReadBack(shader)) {
        return false;
      }
    }
  }
  return true;
}

// Times the pass alone, without the loading, lowering and validation around it.
std::optional<Sample> Measure(const passes::Pass& pass, ir::Shader shader) {
  static const passes::Pass* inner = nullptr;
  static double seconds = 0;
  inner = &pass;
  passes::Pass timed = pass;
  timed.run = [](passes::Compiler& compiler, const passes::Arguments& arguments) {
    const double start = fuzz::CpuSeconds();
    const bool progress = inner->run(compiler, arguments);
    seconds = fuzz::CpuSeconds() - start;
    return progress;
  };
  passes::Compiler& compiler = passes::CompilerOf(pass);
  const passes::Step step = StepFor(pass);
  if (compiler.Load(shader) || !Establish(compiler, step, shader)) return std::nullopt;
  Sample sample{.instructions = shader.CountInstructions()};
  if (compiler.Run({&timed, step.arguments}, sample.progress) || compiler.ReadBack(shader)) {
    return std::nullopt;
  }
  sample.seconds = seconds;
  sample.instructions += shader.CountInstructions();
  return sample;
}

// The fastest of a few runs, where a run is short.
std::optional<Sample> Best(const passes::Pass& pass, const ir::Shader& shader) {
  std::optional<Sample> best = Measure(pass, shader);
  const unsigned runs = shader.CountInstructions() < kSizes.back() / 2 ? 3 : 1;
  for (unsigned i = 1; best && i < runs; ++i) {
    const std::optional<Sample> sample = Measure(pass, shader);
    if (sample && sample->seconds < best->seconds) best = sample;
  }
  return best;
}

const passes::Pass* MesaNamesake(const passes::Pass& pass) {
  const passes::Compiler* mesa = passes::FindCompiler("mesa");
  if (mesa == nullptr) return nullptr;
  const std::string name(pass.name.substr(pass.name.find(':') + 1));
  const auto found = std::ranges::find_if(mesa->passes(), [&](const passes::Pass& other) {
    return other.name == "mesa:" + name || other.name == "mesa:opt_" + name;
  });
  return found == mesa->passes().end() ? nullptr : &*found;
}

// Milliseconds at each size, and how the time for one instruction grows from first to last.
std::string Columns(const passes::Pass& pass, const std::vector<ir::Shader>& shaders,
                    bool give_up) {
  std::string text;
  std::vector<Sample> samples;
  for (const ir::Shader& shader : shaders) {
    if (give_up && !samples.empty() && samples.back().seconds > kSlowSeconds) {
      text += fmt::format("{:>9}", "skipped");
    } else if (const std::optional<Sample> sample = Best(pass, shader)) {
      samples.push_back(*sample);
      text += fmt::format("{:>9.3f}", 1e3 * sample->seconds);
    } else {
      text += fmt::format("{:>9}", "failed");
    }
  }
  if (samples.size() < 2 || !samples.back().progress) {
    return text + fmt::format("{:>8}", samples.size() < 2 ? "" : "idle");
  }
  const auto each = [](const Sample& sample) { return sample.seconds / sample.instructions; };
  return text + fmt::format("{:>7.1f}x", each(samples.back()) / each(samples.front()));
}

void Run() {
  fmt::print(
      "CPU milliseconds. Growth is that of the time for each instruction read or written: 1x is\n"
      "linear and 100x quadratic. An idle pass found nothing to change.\n");
  const std::string sizes = fmt::format("{:>9}{:>9}{:>9}{:>8}", "1k", "10k", "100k", "growth");
  for (const Workload& workload : Workloads()) {
    std::vector<ir::Shader> shaders;
    shaders.reserve(kSizes.size());
    for (const unsigned size : kSizes) shaders.push_back(workload.make(size));
    fmt::print("\n{:<31}{:>35}{:>37}\n{:<31}{}  {}\n", workload.name, "builtin", "mesa",
               fmt::format("up to {} instructions", shaders.back().CountInstructions()), sizes,
               sizes);
    for (const passes::Pass& pass : passes::FindCompiler("builtin")->passes()) {
      const passes::Pass* namesake = MesaNamesake(pass);
      fmt::print("{:<31}{}  {}\n", pass.name.substr(pass.name.find(':') + 1),
                 Columns(pass, shaders, /*give_up=*/false),
                 namesake == nullptr ? "" : Columns(*namesake, shaders, /*give_up=*/true));
      std::fflush(stdout);
    }
  }
}

}  // namespace
}  // namespace passdiff::bench

int main() { passdiff::bench::Run(); }
