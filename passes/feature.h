// What a generated shader may contain. Each case switches features on and off at random, and a
// pass's row names those that it needs, likes or cannot take.
#pragma once

#include <cstdint>

#include "ir/flags.h"

namespace passdiff::passes {

enum class Feature : uint8_t {
  // Types. Scalars, vectors of up to 4 and arrays are always there.
  kStructs,
  kMatrices,
  kBools,
  kSmallBits,       // 8 and 16 bits.
  kWideBits,        // 64 bits.
  kWideVectors,     // 5, 8 and 16 components.
  kExplicitLayout,  // Strides and offsets on temporaries.

  // Stages, besides compute.
  kGraphics,  // Vertex or fragment, with inputs and outputs.
  kKernel,    // 64-bit derefs, and global memory in place of buffers.

  // Storage. Locals, uniforms and buffers are always there.
  kPrivates,
  kShared,
  kPerMemberBlocks,
  kDescriptors,     // Buffers reached through descriptors, not variables.
  kAliasedBuffers,  // Two bindings of one buffer, and overlapping shared blocks.
  kInitializers,    // Of function, private and output variables.
  kPointerInitializers,
  kConstantData,  // Constant data that is there before any pass.

  // Accesses.
  kMaskedStores,
  kDynamicIndices,
  kComponentDerefs,
  kOutOfBounds,      // Reads, and writes in code that does not run.
  kCopies,           // Any copy. Alone: of scalars and vectors.
  kAggregateCopies,  // Of whole arrays, matrices and structs.
  kWildcards,
  kMemcpy,
  kAtomics,
  kCasts,
  kPtrAsArray,
  kEscapes,  // Pointers that are stored, selected or merged by a phi.
  kVolatile,
  kBarriers,
  kInterpolation,
  kFramebufferFetch,
  kDeadCode,  // Unused derefs, loads and variables.

  // Control flow.
  kIfs,
  kLoops,
  kContinues,  // `continue`, and a loop's continuing part.
  kCalls,
  kPointerArguments,  // Calls that are passed a variable's address.
  kEarlyReturns,
  kHalts,
  kDiscards,

  // Patterns that passes look for, exact or perturbed.
  kTables,         // Arrays filled by constant stores.
  kElementCopies,  // Arrays copied element by element.
  kVectorArrays,   // Arrays and vectors that are only partly used.
  kPartialStores,  // Runs of stores to parts of one vector.
  kRedundancy,     // Loads and stores that repeat or overwrite earlier ones.
  kArithmetic,     // Longer expressions, repeated ones, and ones on constants.

  kCount,
};
using Features = ir::Flags<Feature, uint64_t>;

inline constexpr Features kAllFeatures =
    Features::FromBits((uint64_t{1} << static_cast<unsigned>(Feature::kCount)) - 1);

}  // namespace passdiff::passes
