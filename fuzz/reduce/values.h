// What a shader computed on one input, which is what reductions put in place of what they remove.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "interp/trace.h"
#include "ir/case.h"

namespace passdiff::fuzz {

using Components = std::array<uint64_t, ir::kMaxComponents>;

// Runs the case when it is first asked, so the case must outlive it and stay as it is.
class Values {
 public:
  Values(const ir::Case& test_case, uint32_t input, uint64_t fuel)
      : test_case_(&test_case), input_(input), fuel_(fuel) {}

  bool Ran(ir::FunctionId function, ir::ValueId id);
  // As it was the last time. Zeros for what did not run or was undefined.
  Components Of(ir::FunctionId function, ir::ValueId id);
  // The input, with every word that the shader can read written out.
  std::vector<ir::SlotWords> InputWords();

 private:
  const interp::Trace& trace();

  const ir::Case* test_case_;
  uint32_t input_;
  uint64_t fuel_;
  std::optional<interp::Trace> trace_;
  ir::IdVector<ir::FunctionId, ir::IdVector<ir::ValueId, uint32_t>> last_steps_;
};

}  // namespace passdiff::fuzz
