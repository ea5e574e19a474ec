#include "fuzz/generate/pipelines.h"

#include <algorithm>
#include <bit>

namespace passdiff::fuzz::generate {
namespace {

using passes::Parameter;

uint32_t ChooseValue(Random& random, const Parameter& parameter) {
  if (random.Percent(60)) return random.Pick(parameter.samples);
  switch (parameter.kind) {
    case Parameter::Kind::kNumber: {
      // Thresholds and budgets decide something where they are near the size of a variable.
      const uint32_t scale = random.OneIn(8) ? std::bit_width(parameter.limit) : 7;
      const auto bits =
          static_cast<uint32_t>(random.Bits() & ir::LowBits(random.Between(0, scale)));
      return std::min(random.OneIn(2) ? bits : bits & ~3U, parameter.limit);
    }
    case Parameter::Kind::kChoice:
      return random.Below(parameter.choices.size());
    case Parameter::Kind::kModes: {
      const auto modes = static_cast<uint32_t>(random.Bits() & parameter.limit);
      return modes != 0 ? modes : parameter.limit;
    }
  }
  return 0;
}

passes::Step Close(Random& random, passes::OpenStep open) {
  const std::vector<Parameter>& parameters = open.step.pass->parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if ((open.open >> i & 1) != 0) open.step.arguments[i] = ChooseValue(random, parameters[i]);
  }
  return open.step;
}

}  // namespace

void ChooseSteps(Random& random, const passes::Target& target, std::vector<passes::Step>& steps) {
  steps.clear();
  for (const passes::OpenStep& open : target.steps) steps.push_back(Close(random, open));
  // A pass on its own also meets its own output.
  if (steps.size() == 1 && random.OneIn(12)) steps.push_back(Close(random, target.steps.front()));
  if (!steps.empty()) return;
  const std::span<const passes::Pass> all = target.compiler->passes();
  for (uint32_t count = random.Between(2, 6); count > 0; --count) {
    const bool repeats = !steps.empty() && random.OneIn(8);
    const passes::Pass* pass = repeats ? random.Pick(steps).pass : &random.Pick(all);
    steps.push_back(Close(random, {{pass}, UINT32_MAX}));
  }
}

}  // namespace passdiff::fuzz::generate
