// Counts what became of a job's cases.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fuzz/campaign/state.h"
#include "fuzz/oracle/result.h"

namespace passdiff::fuzz {

class Tallier {
 public:
  Tallier(RunState& state, unsigned job);

  void CountCase(uint32_t target, uint32_t instructions, const Result& result);
  // For a result that is no verdict on a pass. The case, if any, is a harness fault's reproducer.
  void CountReason(const Result& result, const ir::Case* test_case);

 private:
  RunState& state_;
  Job& job_;
  std::span<Tally> passes_;
  std::span<Tally> targets_;
  // The passes that the current case tests, and whether each changed it.
  std::vector<std::pair<const passes::Pass*, bool>> tested_;
};

}  // namespace passdiff::fuzz
