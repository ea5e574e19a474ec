#include "ir/inputs.h"

namespace passdiff::ir {

void MakeUpInputs(uint64_t seed, Inputs& inputs, unsigned count) {
  inputs.aliases.clear();
  inputs.vectors.clear();
  // Short seeds, since people read them in `.sir` files, and never 0.
  for (unsigned i = 0; i < count; ++i) {
    inputs.vectors.push_back({.seed = Mix(seed, i) % 999'999 + 1});
  }
}

}  // namespace passdiff::ir
