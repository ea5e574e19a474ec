#include "fuzz/engines/breeder.h"

#include <algorithm>

#include "fuzz/random.h"
#include "ir/binary.h"
#include "ir/input_error.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

// Fresh cases switch features and patterns that no small edit reaches, so they stay a large share.
constexpr uint32_t kMutantPercent = 50;
constexpr uint32_t kCrossOverPercent = 25;  // Of the times that an engine offers a second parent.
constexpr uint32_t kSeededPercent = 50;     // Of fresh cases, where the user gives seeds.
constexpr uint32_t kMaxGrowth = 4;          // Of a mutant, in mean sizes.

bool TryDecode(std::string_view bytes, ir::Case& test_case) {
  if (!ir::IsEncodedCase(bytes)) return false;
  try {
    ir::Decode(bytes, test_case);
    return true;
  } catch (const ir::InputError&) {
    return false;
  }
}

bool Allows(const passes::OpenStep& wanted, const passes::OpenStep& given) {
  if (wanted.step.pass != given.step.pass) return false;
  for (unsigned i = 0; i < passes::kMaxParameters; ++i) {
    const bool open = (wanted.open >> i & 1) != 0;
    if (!open && wanted.step.arguments[i] != given.step.arguments[i]) return false;
  }
  return true;
}

}  // namespace

bool Breeder::PrefersMutant(uint64_t seed) {
  return Random(ir::Mix(seed, "mutant")).Percent(kMutantPercent);
}

void Breeder::Generate(uint64_t seed, uint32_t target) {
  Random random(ir::Mix(seed, "seeded"));
  if (seeds_.empty() || !random.Percent(kSeededPercent)) {
    return generator_.Generate(seed, targets_[target], size_, case_);
  }
  case_ = random.Pick(seeds_);
  case_.notes.clear();
  case_.spirv.idioms = random.Below(UINT16_MAX);
  ChoosePipeline(random, targets_[target], case_.pipeline);
  for (ir::Input& input : case_.inputs.vectors) input.seed = random.Bits();
  for (uint32_t edits = random.Below(4); edits > 0; --edits) {
    mutator_.Mutate(random.Bits(), targets_[target], case_);
  }
}

std::optional<uint32_t> Breeder::Adopt(std::string_view bytes) {
  return TryDecode(bytes, case_) ? TargetOf(case_.pipeline) : std::nullopt;
}

bool Breeder::Mutate(uint64_t seed, uint32_t target, std::string_view other) {
  if (Random(ir::Mix(seed, "cross")).Percent(kCrossOverPercent) && TryDecode(other, other_)) {
    mutator_.CrossOver(seed, other_, case_);
  } else {
    mutator_.Mutate(seed, targets_[target], case_);
  }
  return case_.shader.CountInstructions() <= kMaxGrowth * std::max(size_, kDefaultSize);
}

std::string_view Breeder::Breed(uint64_t seed, std::string_view parent, std::string_view other) {
  const std::optional<uint32_t> target = PrefersMutant(seed) ? Adopt(parent) : std::nullopt;
  if (!target || !Mutate(seed, *target, other)) {
    Generate(seed, Random(ir::Mix(seed, "target")).Below(targets_.size()));
  }
  return Encode();
}

std::optional<uint32_t> Breeder::TargetOf(const ir::Pipeline& pipeline) {
  try {
    passes::Bind(pipeline, steps_);
  } catch (const ir::InputError&) {
    return std::nullopt;
  }
  if (steps_.empty()) return std::nullopt;
  auto found = std::ranges::find_if(targets_, [&](const passes::Target& target) {
    return std::ranges::equal(target.steps, steps_, Allows);
  });
  if (found == targets_.end()) {
    const passes::Compiler* compiler = &passes::CompilerOf(*steps_.back().step.pass);
    found = std::ranges::find_if(targets_, [&](const passes::Target& target) {
      return target.steps.empty() && target.compiler == compiler;
    });
  }
  if (found == targets_.end()) return std::nullopt;
  return found - targets_.begin();
}

std::string_view Breeder::Encode() {
  ir::Encode(case_, bytes_);
  return bytes_;
}

}  // namespace passdiff::fuzz
