#include "fuzz/reduce/reductions.h"

namespace passdiff::fuzz {

std::span<const Reduction> Reductions() {
  using enum Reduction::Pace;
  // In the order in which they are tried: what removes most for a check comes first.
  static constexpr Reduction kTable[] = {
      {StartAtGuiltyPass, kCoarse, false},
      {KeepOneInput, kCoarse},
      {DropPasses, kCoarse},
      {DropAllUnused, kCoarse},
      {DropUncalledFunctions, kCoarse},
      {DropVariables, kCoarse},
      {FlattenToTakenBranch, kCoarse},
      {DropConstructs, kCoarse},
      {DropInstructions, kCoarse},
      {DropUnusedValues, kCoarse},
      {DropUnusedVariables, kCoarse},
      {DropAliases, kChunks},
      {UsePlainSpirv},
      {ObserveDirectly},
      {InlineCall},
      {UnrollLoop},
      {FlattenIf},
      {ForwardOperand},
      {MoveOperand},
      {DeclareBuffer},
      {DropEffects, kChunks, false},
      {MakeOperandConstant},
      {SimplifyArguments},
      {UnwrapAggregate},
      {ShrinkAggregate},
      {ShrinkVectors},
      {ReadFromInput},
      {LoopTwice},
      {DropContinuing},
      {DropParameter},
      {SimplifyAccess},
      {SimplifyAttributes, kChunks},
      {SimplifyInitializer},
      {SimplifyMode},
      {SimplifyDecorations, kChunks},
      {SimplifyScalars},
      {SimplifyLayout},
      {UseComputeStage},
      {DropLoweredStorage},
      {MergeVariables},
      {DropSeed},
      {DropInputWords},
      {ZeroNumbers, kChunks},
      {CountUpNumbers, kChunks},
      {ShareConstants},
      {ReuseValue},
      {LowerNumber},
  };
  return kTable;
}

}  // namespace passdiff::fuzz
