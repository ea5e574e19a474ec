// Makes the cases of every engine: fresh ones, and mutants of those that an engine has kept.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/generate/generator.h"
#include "fuzz/mutate/mutator.h"
#include "ir/case.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz {

// Generated loops are short, and a mutant's endless one must not take long.
constexpr uint64_t FuelForBred(uint32_t instructions) {
  return 200 * (uint64_t{instructions} + 100);
}

// Holds one case at a time, and keeps its storage.
class Breeder {
 public:
  // `size` is the mean number of instructions of a fresh case. Some fresh cases are one of `seeds`
  // instead, as it is or edited.
  Breeder(std::span<const passes::Target> targets, uint32_t size,
          std::span<const ir::Case> seeds = {})
      : targets_(targets), size_(size), seeds_(seeds) {}

  // Whether the case of this seed is to be a mutant, where there is a parent.
  static bool PrefersMutant(uint64_t seed);

  void Generate(uint64_t seed, uint32_t target);
  // Decodes a case, and returns its target. Nothing if it is no case, or of no target.
  std::optional<uint32_t> Adopt(std::string_view bytes);
  // Edits the case, at times with a part of `other`. False if it has grown too large.
  bool Mutate(uint64_t seed, uint32_t target, std::string_view other);
  // All of the above, for an engine that runs by itself. Returns the encoded case.
  std::string_view Breed(uint64_t seed, std::string_view parent, std::string_view other);

  // The target that could have made this pipeline.
  std::optional<uint32_t> TargetOf(const ir::Pipeline& pipeline);

  ir::Case& test_case() { return case_; }
  // Valid until the next call.
  std::string_view Encode();

 private:
  std::span<const passes::Target> targets_;
  uint32_t size_;
  std::span<const ir::Case> seeds_;
  Generator generator_;
  Mutator mutator_;
  ir::Case case_;
  ir::Case other_;
  std::string bytes_;
  std::vector<passes::OpenStep> steps_;
};

}  // namespace passdiff::fuzz
