#include "fuzz/generate/statements.h"

#include <algorithm>
#include <utility>

#include "fuzz/generate/accesses.h"
#include "fuzz/generate/calls.h"
#include "fuzz/generate/control.h"
#include "fuzz/generate/copies.h"
#include "fuzz/generate/intrinsics.h"
#include "fuzz/generate/observe.h"
#include "fuzz/generate/patterns.h"
#include "fuzz/generate/pointers.h"
#include "fuzz/generate/stray_pointers.h"
#include "fuzz/generate/tables.h"
#include "fuzz/generate/values.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz::generate {
namespace {

using enum Feature;

struct Statement {
  Features feature;  // None, for the kinds that are always on.
  uint32_t weight;
  void (*emit)(Scene&);
};

// A new kind of statement is a row here. The patterns come last, since they do not interrupt.
constexpr auto kStatements = std::to_array<Statement>({
    {{}, 30, EmitLoad},
    {{}, 32, EmitStore},
    {kCopies, 8, EmitLeafCopy},
    {kAggregateCopies, 10, EmitAggregateCopy},
    {kWildcards, 10, EmitWildcardCopy},
    {kMemcpy, 10, EmitMemcpy},
    {kAtomics, 8, EmitAtomic},
    {kBarriers, 5, EmitBarrier},
    {kInterpolation, 8, EmitInterpolation},
    {kConstantData, 2, EmitConstantLoad},
    {kDeadCode, 5, EmitDeadCode},
    {kArithmetic, 14, EmitArithmetic},
    {kCasts, 6, EmitCast},
    {kPtrAsArray, 4, EmitPointerArithmetic},
    {kEscapes, 4, EmitEscape},
    {kPointerInitializers, 2, EmitPointerInitializer},
    {{kCasts, kOutOfBounds}, 3, EmitStrayPointer},
    {kIfs, 12, EmitIf},
    {kLoops, 7, EmitLoop},
    {kOutOfBounds, 3, EmitDeadBranch},
    {kEarlyReturns, 3, EmitEarlyReturn},
    {kHalts, 1, EmitHalt},
    {kDiscards, 2, EmitDiscard},
    {kCalls, 8, EmitCall},
    {kTables, 3, EmitTable},
    {kElementCopies, 4, EmitElementCopy},
    {kPartialStores, 7, EmitPartialStores},
    {kRedundancy, 12, EmitRedundantPair},
});
constexpr size_t kPatternCount = 4;

void EmitAmongFirst(Scene& scene, size_t count) {
  MakeRoomForRoots(scene);
  const uint32_t point = scene.random.Below(scene.weights[count - 1]);
  kStatements[std::ranges::upper_bound(scene.weights, point) - scene.weights.begin()].emit(scene);
}

// Past the planned size, nothing nests any further.
void EmitStatement(Scene& scene, size_t count) {
  EmitAmongFirst(scene, scene.size() < scene.plan.statements_end ? count : 2);
  constexpr size_t kLongestSum = 8;
  const std::vector<Value>& unobserved = scene.frame().unobserved;
  if (scene.frame().nesting == 0 && unobserved.size() >= kLongestSum) {
    FlushUnobserved(scene, ValueId(0));
  }
}

}  // namespace

void WeighStatements(Scene& scene) {
  scene.weights.clear();
  uint32_t total = 0;
  for (const Statement& statement : kStatements) {
    if (scene.plan.features.HasAll(statement.feature)) {
      total += statement.weight * (scene.plan.stressed.HasAny(statement.feature) ? 3 : 1);
    }
    scene.weights.push_back(total);
  }
}

void EmitStatements(Scene& scene, uint32_t size) {
  // Here a block is a few accesses on either side of an if or a loop.
  if (scene.plan.dense_control && scene.frame().nesting > 0 && size > 0) {
    const auto emit_accesses = [&] {
      for (uint32_t count = scene.random.Below(3); count > 0; --count) EmitStatement(scene, 2);
    };
    emit_accesses();
    if (scene.size() < scene.plan.statements_end &&
        scene.random.Percent(110 - 25 * scene.frame().nesting)) {
      scene.random.OneOf({EmitIf, EmitLoop})(scene);
    }
    return emit_accesses();
  }
  const uint32_t end = scene.size() + size;
  while (scene.size() < end) EmitStatement(scene, kStatements.size());
}

void EmitRequiredStatements(Scene& scene) {
  const uint32_t end = scene.plan.statements_end;
  for (const Statement& statement : kStatements) {
    if (statement.feature.empty() || !scene.plan.required.HasAll(statement.feature)) continue;
    if (scene.size() < end) EmitStatements(scene, scene.random.Below((end - scene.size()) / 2));
    MakeRoomForRoots(scene);
    statement.emit(scene);
  }
  if (scene.size() < end) EmitStatements(scene, end - scene.size());
}

void EmitInterruption(Scene& scene) {
  const uint32_t usual = std::exchange(scene.plan.locality, 90);
  EmitAmongFirst(scene, kStatements.size() - kPatternCount);
  scene.plan.locality = usual;
}

}  // namespace passdiff::fuzz::generate
