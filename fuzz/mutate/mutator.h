// The structure-aware mutator that every engine shares.
#pragma once

#include <cstdint>
#include <memory>

#include "ir/case.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz {

// Each call takes a case that verifies and leaves one that verifies, and whose pipeline still
// belongs to `target`. The result depends on nothing but the arguments.
class Mutator {
 public:
  Mutator();
  ~Mutator();

  // A few local edits to the shader, the pipeline or the inputs.
  void Mutate(uint64_t seed, const passes::Target& target, ir::Case& test_case);
  // Splices a part of `other` into `test_case`.
  void CrossOver(uint64_t seed, const ir::Case& other, ir::Case& test_case);

  // How often edits were undone, because the result did not verify or the first pass refuses it.
  uint64_t undone() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace passdiff::fuzz
