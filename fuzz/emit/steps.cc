#include "fuzz/emit/steps.h"

#include <algorithm>

#include "passes/pipeline.h"

namespace passdiff::fuzz::emit {

std::vector<passes::Step> StepsOf(const ir::Case& test_case) {
  std::vector<passes::OpenStep> open;
  passes::Bind(test_case.pipeline, open);
  std::vector<passes::Step> steps(open.size());
  std::ranges::transform(open, steps.begin(), &passes::OpenStep::step);
  return steps;
}

}  // namespace passdiff::fuzz::emit
