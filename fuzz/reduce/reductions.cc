#include "fuzz/reduce/reductions.h"

namespace passdiff::fuzz {

std::span<const Reduction> Reductions() {
  using enum Reduction::Pace;
  // In the order in which they are tried: what removes most for a check comes first.
  static constexpr Reduction kTable[] = {
      {"start at the guilty pass", StartAtGuiltyPass, kCoarse, false},
      {"keep one input", KeepOneInput, kCoarse},
      {"drop passes", DropPasses, kCoarse},
      {"drop all that is unused", DropAllUnused, kCoarse},
      {"drop uncalled functions", DropUncalledFunctions, kCoarse},
      {"drop variables", DropVariables, kCoarse},
      {"flatten to the taken branch", FlattenToTakenBranch, kCoarse},
      {"drop constructs", DropConstructs, kCoarse},
      {"drop instructions", DropInstructions, kCoarse},
      {"drop unused values", DropUnusedValues, kCoarse},
      {"drop unused variables", DropUnusedVariables, kCoarse},
      {"drop aliases", DropAliases, kChunks},
      {"use plain SPIR-V", UsePlainSpirv},
      {"observe directly", ObserveDirectly},
      {"inline a call", InlineCall},
      {"unroll a loop", UnrollLoop},
      {"flatten an if", FlattenIf},
      {"forward an operand", ForwardOperand},
      {"move an operand", MoveOperand},
      {"declare a buffer", DeclareBuffer},
      {"drop effects and keep their operands", DropEffects, kChunks, false},
      {"make an operand constant", MakeOperandConstant},
      {"simplify arguments", SimplifyArguments},
      {"unwrap an aggregate", UnwrapAggregate},
      {"shrink an aggregate", ShrinkAggregate},
      {"shrink vectors", ShrinkVectors},
      {"read from an input", ReadFromInput},
      {"loop twice", LoopTwice},
      {"drop a continuing part", DropContinuing},
      {"drop a parameter", DropParameter},
      {"simplify an access", SimplifyAccess},
      {"simplify attributes", SimplifyAttributes, kChunks},
      {"simplify an initializer", SimplifyInitializer},
      {"simplify a mode", SimplifyMode},
      {"simplify decorations", SimplifyDecorations, kChunks},
      {"simplify scalars", SimplifyScalars},
      {"simplify a layout", SimplifyLayout},
      {"use the compute stage", UseComputeStage},
      {"drop lowered storage", DropLoweredStorage},
      {"merge variables", MergeVariables},
      {"drop the seed", DropSeed},
      {"drop input words", DropInputWords},
      {"zero numbers", ZeroNumbers, kChunks},
      {"count up numbers", CountUpNumbers, kChunks},
      {"share constants", ShareConstants},
      {"reuse a value", ReuseValue},
      {"lower a number", LowerNumber},
  };
  return kTable;
}

}  // namespace passdiff::fuzz
