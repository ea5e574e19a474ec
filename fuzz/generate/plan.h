// The choices that hold for a whole case. Varying them between cases (swarm testing) finds more
// than one fixed mix does, since many features keep a pass from firing.
#pragma once

#include <cstdint>
#include <span>

#include "fuzz/random.h"
#include "ir/shader.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz::generate {

using passes::Feature;
using passes::Features;

struct Plan {
  Features features;
  Features required;  // Features that the shader should use for certain, or the pass cannot fire.
  Features stressed;  // Features whose statements are picked more often.
  ir::Stage stage = ir::Stage::kCompute;
  ir::Modes focus;  // The modes that the passes are told to work on, which most variables get.
  // Some pass rewrites arithmetic, so a division or a float operation may count as undefined.
  bool loose_arithmetic = false;

  uint32_t size = 0;  // Instructions.
  // The size at which statements stop. The rest reads back and reports what they have stored.
  uint32_t statements_end = 0;
  // How many variables are in play at once. Few make accesses meet; many make passes keep books.
  uint32_t variables = 0;
  // The percentages of accesses that start from a recent one; of derefs that are shared, not built
  // again; of indices that are dynamic; and of stored values that are constants.
  uint32_t locality = 0;
  uint32_t deref_reuse = 0;
  uint32_t dynamic_indices = 0;
  uint32_t constant_values = 0;
  // The percentage of aggregate copies that fill a new local, which is only read from then on.
  uint32_t snapshots = 0;
  // Short blocks in deep nests, over a few scalars or vectors: the work of building SSA form.
  bool dense_control = false;

  bool Has(Feature feature) const { return features.Has(feature); }
};

// `banned` features stay off whatever the passes want.
Plan MakePlan(Random& random, std::span<const passes::Step> steps, uint32_t size, Features banned);

}  // namespace passdiff::fuzz::generate
