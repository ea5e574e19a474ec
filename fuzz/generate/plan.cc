#include "fuzz/generate/plan.h"

#include <algorithm>
#include <array>

#include "passes/registry.h"

namespace passdiff::fuzz::generate {
namespace {

using enum Feature;

struct Dependency {
  Feature feature;
  Feature builds_on;
};

// What a feature builds on has no row of its own, so one sweep settles all.
constexpr auto kDependencies = std::to_array<Dependency>({
    {kAggregateCopies, kCopies},
    {kWildcards, kCopies},
    {kPerMemberBlocks, kGraphics},
    {kInterpolation, kGraphics},
    {kFramebufferFetch, kGraphics},
    {kDiscards, kGraphics},
    {kPointerInitializers, kCasts},
    {kEscapes, kCasts},
    {kPointerArguments, kCalls},
    {kContinues, kLoops},
});
constexpr Features kFragmentOnly = {kInterpolation, kFramebufferFetch, kDiscards};
// What a case with dense control flow may also have.
constexpr Features kBesideControl = {kContinues, kEarlyReturns, kInitializers, kBools};

Features WithFoundations(Features features) {
  for (const auto& [feature, builds_on] : kDependencies) {
    if (features.Has(feature)) features |= builds_on;
  }
  return features;
}

Features WithoutOrphans(Features features) {
  for (const auto& [feature, builds_on] : kDependencies) {
    if (!features.Has(builds_on)) features -= feature;
  }
  return features;
}

ir::Modes FocusOf(const passes::Step& step) {
  ir::Modes focus;
  for (size_t i = 0; i < step.pass->parameters.size(); ++i) {
    if (step.pass->parameters[i].kind != passes::Parameter::Kind::kModes) continue;
    focus |= ir::Modes::FromBits(step.arguments[i]);
  }
  return focus;
}

// The features that let variables of one of the modes exist.
Features FeaturesFor(Random& random, ir::Modes modes) {
  if (modes.empty()) return {};
  for (uint32_t skip = random.Below(modes.size()); skip > 0; --skip) modes -= modes.first();
  switch (modes.first()) {
    case ir::Mode::kPrivate:
      return kPrivates;
    case ir::Mode::kShared:
      return kShared;
    case ir::Mode::kInput:
    case ir::Mode::kOutput:
      return kGraphics;
    case ir::Mode::kGlobal:
    case ir::Mode::kConstant:
      return kKernel;
    default:
      return {};
  }
}

// Most cases meet a precondition as they are. The rest test the pass behind its lowering.
Features FeaturesToAvoid(Random& random, std::span<const passes::Step> steps) {
  Features avoid;
  const bool meets_all = random.Percent(65);
  for (const passes::Step& step : steps) {
    for (const passes::Precondition& precondition : step.pass->preconditions) {
      const bool is_first = &step == &steps.front();
      const bool can_establish = !precondition.established_by.empty();
      if (can_establish ? is_first && (meets_all || random.OneIn(3)) : !is_first || meets_all) {
        avoid |= precondition.broken_by;
      }
    }
  }
  return avoid;
}

// Stages exclude each other, and each has storage of its own.
void ChooseStage(Random& random, Features wanted, Plan& plan) {
  const Features graphics = kFragmentOnly | Features{kGraphics, kPerMemberBlocks};
  if (plan.Has(kGraphics) && (plan.Has(kKernel) || plan.Has(kShared))) {
    const bool wants_compute = wanted.HasAny({kKernel, kShared});
    const bool is_graphics =
        plan.required.Has(kGraphics) ||
        (wanted.Has(kGraphics) == wants_compute ? random.OneIn(2) : wanted.Has(kGraphics));
    plan.features -= is_graphics ? Features{kKernel, kShared} : graphics;
  }
  if (plan.Has(kKernel)) {
    plan.stage = ir::Stage::kKernel;
    plan.features -= kDescriptors;
  } else if (plan.Has(kGraphics)) {
    const bool is_fragment = plan.required.HasAny(kFragmentOnly) ||
                             random.Percent(plan.features.HasAny(kFragmentOnly) ? 65 : 30);
    plan.stage = is_fragment ? ir::Stage::kFragment : ir::Stage::kVertex;
    if (!is_fragment) plan.features -= kFragmentOnly;
  }
}

}  // namespace

Plan MakePlan(Random& random, std::span<const passes::Step> steps, uint32_t size, Features banned) {
  Plan plan;
  Features allowed = passes::kAllFeatures - banned;
  for (const passes::Step& step : steps) {
    allowed = allowed & passes::CompilerOf(*step.pass).features();
    plan.loose_arithmetic = plan.loose_arithmetic || step.pass->rewrites_arithmetic;
  }
  // A long pipeline's shader is aimed at one of its passes.
  Features liked;
  if (!steps.empty()) {
    const passes::Step& aim = random.OneIn(2) ? steps.back() : random.Pick(steps);
    plan.required = WithFoundations(aim.pass->needs);
    plan.focus = FocusOf(aim);
    liked = aim.pass->likes;
  }
  const Features wanted = plan.required | FeaturesFor(random, plan.focus);

  const uint32_t density = random.OneOf({10, 20, 30, 50});
  Features chosen = wanted;
  for (const Feature feature : passes::kAllFeatures) {
    if (random.Percent(liked.Has(feature) ? 45 + density / 2 : density)) chosen |= feature;
  }
  // What a stage-bound feature builds on is not dragged in: most cases would be graphics.
  chosen |= WithFoundations(chosen) - kGraphics;
  chosen |= WithFoundations(chosen & liked);
  plan.dense_control = liked.HasAll({kIfs, kLoops, kContinues}) && random.OneIn(4);
  if (plan.dense_control) chosen = (chosen & kBesideControl) | wanted | Features{kIfs, kLoops};
  allowed -= FeaturesToAvoid(random, steps) - plan.required;
  plan.features = WithoutOrphans(chosen & allowed);
  plan.dense_control = plan.dense_control && plan.features.HasAll({kIfs, kLoops});
  ChooseStage(random, wanted, plan);
  plan.required = plan.required & plan.features;
  plan.stressed = plan.required | (liked & Features::FromBits(random.Bits())) |
                  Features::FromBits(random.Bits() & random.Bits() & random.Bits());

  plan.size = random.Between(size / 2, size + size / 2);
  plan.statements_end = plan.size - std::min(plan.size * 2 / 5, 36U);
  plan.variables = random.OneOf({1, 2, 2, 3, 3, 4, 6}) + (size > 300 ? random.Below(6) : 0);
  plan.locality = plan.Has(kRedundancy) ? random.OneOf({70, 90}) : random.OneOf({25, 50, 70});
  plan.deref_reuse = random.OneOf({30, 80, 95, 100});
  plan.dynamic_indices = plan.Has(kDynamicIndices) ? random.OneOf({10, 30, 30, 60, 95}) : 0;
  plan.constant_values = random.OneOf({20, 45, 45, 75});
  if (plan.required.Has(kAggregateCopies)) plan.snapshots = random.OneOf({0, 20, 60});
  if (plan.dense_control) {
    plan.variables = random.OneOf({1, 2, 3, 4});
    plan.locality = 25;
    plan.constant_values = 75;
  }
  return plan;
}

}  // namespace passdiff::fuzz::generate
