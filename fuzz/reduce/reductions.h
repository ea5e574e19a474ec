// The reductions. To add one, write its function and give it a row in reductions.cc.
#pragma once

#include <cstdint>
#include <span>

#include "fuzz/reduce/draft.h"

namespace passdiff::fuzz {

struct Reduction {
  enum class Pace : uint8_t {
    kCoarse,  // In chunks, and again and again before any reduction of another pace.
    kChunks,  // Many opportunities can be taken at once.
    kSingly,
  };

  void (*run)(Draft& draft) = nullptr;
  Pace pace = Pace::kSingly;
  bool sweeps = true;  // What the edit leaves unused goes too.
};

std::span<const Reduction> Reductions();

// pipeline.cc
void StartAtGuiltyPass(Draft& draft);
void DropPasses(Draft& draft);
void SimplifyArguments(Draft& draft);
void UsePlainSpirv(Draft& draft);

// inputs.cc
void KeepOneInput(Draft& draft);
void DropAliases(Draft& draft);
void DropSeed(Draft& draft);
void DropInputWords(Draft& draft);

// unused.cc
void DropAllUnused(Draft& draft);
void DropUncalledFunctions(Draft& draft);
void DropUnusedValues(Draft& draft);
void DropUnusedVariables(Draft& draft);
void DropLoweredStorage(Draft& draft);

// functions.cc
void InlineCall(Draft& draft);
void DropParameter(Draft& draft);

// branches.cc
void DropConstructs(Draft& draft);
void FlattenToTakenBranch(Draft& draft);
void FlattenIf(Draft& draft);

// loops.cc
void UnrollLoop(Draft& draft);
void LoopTwice(Draft& draft);
void DropContinuing(Draft& draft);

// instructions.cc
void DropInstructions(Draft& draft);
void DropEffects(Draft& draft);
void ForwardOperand(Draft& draft);
void MoveOperand(Draft& draft);
void ReuseValue(Draft& draft);
void MakeOperandConstant(Draft& draft);

// accesses.cc
void SimplifyAccess(Draft& draft);
void SimplifyAttributes(Draft& draft);

// interface.cc
void ObserveDirectly(Draft& draft);
void ReadFromInput(Draft& draft);

// variables.cc
void DropVariables(Draft& draft);
void DeclareBuffer(Draft& draft);
void MergeVariables(Draft& draft);
void SimplifyMode(Draft& draft);
void SimplifyDecorations(Draft& draft);
void SimplifyInitializer(Draft& draft);

// aggregates.cc
void UnwrapAggregate(Draft& draft);
void ShrinkAggregate(Draft& draft);
void SimplifyLayout(Draft& draft);

// leaves.cc
void ShrinkVectors(Draft& draft);
void SimplifyScalars(Draft& draft);
void UseComputeStage(Draft& draft);

// numbers.cc
void ShareConstants(Draft& draft);
void ZeroNumbers(Draft& draft);
void CountUpNumbers(Draft& draft);
void LowerNumber(Draft& draft);

}  // namespace passdiff::fuzz
