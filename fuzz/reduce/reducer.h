// Shrinks a failing case. Every step verifies, meets the pass's preconditions without a lowering,
// stays defined, and makes the same pass fail in the same way.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "fuzz/isolate/checker.h"
#include "ir/case.h"

namespace passdiff::fuzz {

// A pass that walks a set keyed by pointers may fail in some processes only.
inline constexpr unsigned kFreshTries = 4;

struct ReduceOptions {
  // Has the last word on each step: if it agrees, the case is the best so far.
  std::function<bool(const ir::Case&, const Report&, const CheckRequest&)> accept;
  // Asked before each step. Once it agrees, the best so far is the result.
  std::function<bool()> stop;
};

struct Reduced {
  ir::Case test_case;
  Report report;  // With shaders, from a process that had run no other case.
  uint32_t checks = 0;
  bool stopped = false;
};

// Nothing if the case does not fail in a fresh process, in several tries.
std::optional<Reduced> Reduce(Checker& checker, const ir::Case& test_case,
                              const ReduceOptions& options = {});

// Tries a case as `check` does, with each sample of the parameters that it leaves open, in fresh
// processes. Gives the first failure, with shaders, and its pipeline; or else the worst other
// report.
std::pair<Report, ir::Pipeline> FindFailure(Checker& checker, const ir::Case& test_case);

// Small and with one input, as a case is that has been reduced before or written by hand.
bool LooksReduced(const ir::Case& test_case);

// Whether `report` shows the failure of `original`, or a plainer form of it.
bool FailsAlike(const Report& original, const Report& report);

}  // namespace passdiff::fuzz
