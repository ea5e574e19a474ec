// Makes valid, terminating cases that are aimed at a target.
#pragma once

#include <cstdint>
#include <memory>

#include "fuzz/random.h"
#include "ir/case.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz {

inline constexpr uint32_t kDefaultSize = 120;

// Keeps its storage from case to case. A case depends on nothing but the arguments.
class Generator {
 public:
  Generator();
  ~Generator();

  // Replaces `test_case`. `size` is the mean number of instructions.
  void Generate(uint64_t seed, const passes::Target& target, uint32_t size, ir::Case& test_case);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Replaces `pipeline` with the target's, its open parameters chosen at random, or with a random
// one.
void ChoosePipeline(Random& random, const passes::Target& target, ir::Pipeline& pipeline);

}  // namespace passdiff::fuzz
