#include "fuzz/mutate/case_edits.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "fuzz/generate/generator.h"
#include "fuzz/mutate/parts.h"

namespace passdiff::fuzz::mutate {
namespace {

constexpr size_t kLongestRandomPipeline = 10;
constexpr uint32_t kLargestSeed = 999'999;
constexpr uint32_t kGivenWords = 4;

// Buffers are left out: the words given for one also set the length of its runtime-sized array.
std::optional<ir::Slot> SlotOf(const ir::Variable& variable) {
  const auto location = static_cast<uint32_t>(variable.decorations.location);
  if (variable.mode() == ir::Mode::kPushConstant) return {{.space = ir::Space::kPushConstants}};
  if (variable.decorations.location == ir::kNoLocation) return std::nullopt;
  if (variable.mode() == ir::Mode::kUniform) return {{ir::Space::kUniform, 0, location}};
  if (variable.mode() == ir::Mode::kInput) return {{ir::Space::kLocation, 0, location}};
  return std::nullopt;
}

void ChangeWord(Random& random, const ir::Slot& slot, ir::Input& input) {
  auto given = std::ranges::find(input.given, slot, &ir::SlotWords::slot);
  if (given == input.given.end()) given = input.given.insert(given, {.slot = slot});
  const uint32_t word = random.Below(kGivenWords);
  while (given->words.size() <= word) {
    given->words.push_back(ir::SeededWords(input.seed, slot)[given->words.size()]);
  }
  given->words[word] = PerturbBits(random, given->words[word], 32);
}

}  // namespace

void ChangePipeline(Random& random, const passes::Target& target, ir::Pipeline& pipeline) {
  ir::Pipeline fresh;
  ChoosePipeline(random, target, fresh);
  const bool is_open = target.steps.empty();
  if (pipeline.empty() || (is_open ? random.OneIn(6) : fresh.size() != pipeline.size())) {
    pipeline = std::move(fresh);
    return;
  }
  const uint32_t at = random.Below(pipeline.size());
  if (!is_open) {
    // One step that has parameters takes new values, and the others keep what made the case count.
    for (size_t i = 0; i < pipeline.size(); ++i) {
      const size_t step = (at + i) % pipeline.size();
      if (std::exchange(pipeline[step], fresh[step]) != fresh[step]) return;
    }
  } else if (pipeline.size() < kLongestRandomPipeline && random.OneIn(3)) {
    pipeline.insert(pipeline.begin() + at + random.Below(2), std::move(fresh.front()));
  } else if (pipeline.size() > 1 && random.OneIn(3)) {
    pipeline.erase(pipeline.begin() + at);
  } else if (random.OneIn(2)) {
    std::ranges::swap(pipeline[at], random.Pick(pipeline));
  } else {
    pipeline[at] = std::move(fresh.front());
  }
}

void ChangeInputs(Random& random, ir::Case& test_case) {
  std::vector<ir::Input>& vectors = test_case.inputs.vectors;
  // A reduced case has one input, and what grows from it needs a full set again.
  while (vectors.size() < ir::kDefaultInputCount) {
    vectors.push_back({.seed = random.Between(1, kLargestSeed)});
  }
  ir::Input& input = random.Pick(vectors);
  const std::optional<ir::Slot> slot = test_case.shader.variables.empty()
                                           ? std::nullopt
                                           : SlotOf(random.Pick(test_case.shader.variables));
  if (slot) {
    ChangeWord(random, *slot, input);
  } else {
    input = {.seed = random.Between(1, kLargestSeed)};
  }
}

}  // namespace passdiff::fuzz::mutate
