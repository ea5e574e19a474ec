#include "fuzz/mutate/mutator.h"

#include <algorithm>
#include <array>
#include <vector>

#include "fuzz/mutate/case_edits.h"
#include "fuzz/mutate/edits.h"
#include "ir/verify.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

using mutate::Site;
using passes::Feature;

struct Edit {
  bool (*apply)(Site& site);
  uint32_t weight;
  passes::Features needs = {};
};

constexpr auto kEdits = std::to_array<Edit>({
    {mutate::ChangeConstant, 8},
    {mutate::ChangeOpcode, 2},
    {mutate::ChangeOperand, 7},
    {mutate::ChangeIndex, 10},
    {mutate::ChangeWriteMask, 6, Feature::kMaskedStores},
    {mutate::ChangeAccess, 2},
    {mutate::ChangePlace, 9},
    {mutate::ChangeBarrier, 2, Feature::kBarriers},
    {mutate::InsertLoad, 8},
    {mutate::InsertStore, 9},
    {mutate::InsertCopy, 6, Feature::kCopies},
    {mutate::InsertAtomic, 2, Feature::kAtomics},
    {mutate::InsertBarrier, 1, Feature::kBarriers},
    {mutate::InsertExit, 1, {Feature::kIfs, Feature::kEarlyReturns}},
    {mutate::DeleteStatement, 9},
    {mutate::DeleteDeadCode, 4},
    {mutate::DuplicateStatement, 6},
    {mutate::MoveStatement, 8},
    {mutate::WrapInIf, 3, Feature::kIfs},
    {mutate::WrapInLoop, 2, {Feature::kIfs, Feature::kLoops}},
    {mutate::ChangeInitializer, 2, Feature::kInitializers},
    {mutate::ChangeMode, 2, Feature::kPrivates},
    {mutate::ChangeType, 3},
    {mutate::TwinVariable, 1},
});

constexpr uint32_t TotalWeight() {
  uint32_t total = 0;
  for (const Edit& edit : kEdits) total += edit.weight;
  return total;
}

constexpr unsigned kMaxRounds = 4;
constexpr unsigned kMaxTries = 12;

const Edit& ChooseEdit(Random& random) {
  const Edit* edit = kEdits.data();
  for (uint32_t rest = random.Below(TotalWeight()); rest >= edit->weight; ++edit) {
    rest -= edit->weight;
  }
  return *edit;
}

// An edit may write what was only read, or read what was only written.
void DropPromises(ir::Shader& shader) {
  constexpr ir::AccessFlags kPromises = {ir::Access::kNonWritable, ir::Access::kNonReadable,
                                         ir::Access::kCanReorder};
  const auto drop = [&](ir::Decorations& decorations) {
    if (ir::kReadOnlyModes.Has(decorations.mode)) return;
    decorations.access -= kPromises;
    decorations.qualifiers -= ir::Qualifier::kReadOnly;
  };
  for (ir::Variable& variable : shader.variables) {
    drop(variable.decorations);
    std::ranges::for_each(variable.members, drop);
  }
  for (ir::Function& function : shader.functions) {
    for (ir::Instruction& in : function.body) {
      in.access -= kPromises;
      in.source_access -= kPromises;
    }
  }
}

}  // namespace

struct Mutator::State {
  // Runs `edit` until it leaves a shader that is fit to test. Returns whether it did.
  template <typename EditShader>
  bool Attempt(ir::Case& test_case, const EditShader& edit) {
    passes::Bind(test_case.pipeline, steps);
    site.features = passes::kAllFeatures;
    for (const passes::OpenStep& open : steps) {
      site.features = site.features & passes::CompilerOf(*open.step.pass).features();
    }
    original = test_case.shader;
    for (unsigned round = 0; round < kMaxRounds; ++round) {
      DropPromises(test_case.shader);
      if (edit()) {
        if (!ir::Verify(test_case.shader) && CanRun(test_case.shader)) return true;
        ++undone;
      }
      test_case.shader = original;
    }
    return false;
  }

  // Whether each precondition of the first pass holds, or has a lowering.
  bool CanRun(const ir::Shader& shader) const {
    if (steps.empty()) return true;
    const passes::Step& step = steps.front().step;
    return std::ranges::all_of(step.pass->preconditions, [&](const passes::Precondition& needed) {
      return !needed.established_by.empty() || needed.holds(shader, step.arguments);
    });
  }

  bool EditOnce(ir::Case& test_case) {
    site.Open(test_case);
    for (unsigned i = 0; i < kMaxTries; ++i) {
      const Edit& edit = ChooseEdit(site.random);
      if (site.features.HasAll(edit.needs) && edit.apply(site)) return true;
      site.Abandon();
    }
    return false;
  }

  Site site;
  ir::Shader original;
  std::vector<passes::OpenStep> steps;
  uint64_t undone = 0;
};

Mutator::Mutator() : state_(std::make_unique<State>()) {}
Mutator::~Mutator() = default;

uint64_t Mutator::undone() const { return state_->undone; }

void Mutator::Mutate(uint64_t seed, const passes::Target& target, ir::Case& test_case) {
  Random& random = state_->site.random = Random(seed);
  test_case.notes.clear();
  if (test_case.pipeline.empty() || random.OneIn(target.steps.empty() ? 3 : 8)) {
    mutate::ChangePipeline(random, target, test_case.pipeline);
  }
  // An edited shader no longer stands for the module that it was read from.
  const uint32_t idioms = test_case.spirv.idioms;
  test_case.spirv = {.idioms =
                         idioms != 0 && random.OneIn(8) ? random.Between(1, UINT16_MAX) : idioms};
  const bool edited = state_->Attempt(test_case, [&] {
    bool changed = false;
    for (uint32_t count = random.OneOf({1, 1, 2, 2, 3, 4}); count > 0; --count) {
      changed |= state_->EditOnce(test_case);
    }
    return changed;
  });
  if (!edited || random.OneIn(8) || test_case.inputs.vectors.size() < ir::kDefaultInputCount) {
    mutate::ChangeInputs(random, test_case);
  }
}

void Mutator::CrossOver(uint64_t seed, const ir::Case& other, ir::Case& test_case) {
  Site& site = state_->site;
  site.random = Random(seed);
  test_case.notes.clear();
  const ir::Shader& donor = &other == &test_case ? state_->original : other.shader;
  const bool spliced = state_->Attempt(test_case, [&] {
    site.Open(test_case);
    return mutate::SpliceAccesses(site, donor);
  });
  if (!spliced) mutate::ChangeInputs(site.random, test_case);
}

}  // namespace passdiff::fuzz
