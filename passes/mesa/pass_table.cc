#include "passes/mesa/pass_table.h"

#include <utility>
#include <vector>

#include "passes/mesa/parameters.h"
#include "passes/mesa/pass_rows.h"

namespace passdiff::passes::mesa {
namespace {

std::vector<Pass> MakePasses() {
  std::vector<Pass> passes = VariablePasses();
  for (Pass& pass : InstructionPasses()) passes.push_back(std::move(pass));
  for (Pass& pass : passes) {
    pass.parameters.push_back(Number(
        "metadata", "Computes all metadata first, so that what goes stale shows", 1, {0, 1}));
  }
  return passes;
}

}  // namespace

std::span<const Pass> Passes() {
  static const std::vector<Pass> kPasses = MakePasses();
  return kPasses;
}

}  // namespace passdiff::passes::mesa
