#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fuzz/engines/engine.h"
#include "fuzz/generate/generator.h"
#include "fuzz/triage/triage.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz {

// This run takes the cases whose index leaves `remainder` when divided by `count`.
struct Shard {
  uint64_t remainder = 0;
  uint64_t count = 1;
};

struct CampaignOptions {
  std::vector<passes::Target> targets;
  Engine engine = Engine::kRandom;
  std::optional<double> seconds;  // Of wall-clock time.
  std::optional<uint64_t> cases;  // Over all jobs and all shards.
  uint32_t size = kDefaultSize;
  uint64_t seed = 0;
  std::vector<ir::Case> seeds;  // The user's shaders, which a share of the cases start from.
  Shard shard;
  TriageOptions triage;  // Its workers are the jobs.
  bool fail_fast = false;
  bool saves_corpus = true;

  unsigned jobs() const { return triage.workers; }
};

}  // namespace passdiff::fuzz
