// The points at which front ends write the same program in different ways.
#pragma once

#include <cstdint>

#include "ir/bits.h"

namespace passdiff::passes::spirv {

enum class Idiom : uint8_t {
  kVersion14,         // SPIR-V 1.4, whose entry points list every global, in place of 1.3.
  kNullConstant,      // OpConstantNull for zeros.
  kSignedIndices,     // Constant indices are signed, as glslang's are.
  kChainedAccess,     // An access chain starts from another, and not from the variable.
  kInBounds,          // OpInBoundsAccessChain.
  kLoadParent,        // A part is extracted from a load of the whole.
  kStoreParent,       // A part is inserted into a load of the whole, which is stored back.
  kShuffleStore,      // A masked store is a load, a shuffle and a store.
  kConstructStores,   // Stores that fill an aggregate are one store of a composite.
  kCopy,              // See CopyIdiom.
  kCopyLogical,       // OpCopyLogical between layouts.
  kStoreInitializer,  // An initializer is a store.
  kInsertVector,      // A vector is built by insertions.
  kPhiVariable,       // A phi is a local variable.
  kDirectJump,        // A conditional break or continue is one branch, with no selection.
  kOmitEmptyElse,
  kSwitch,  // An if is a switch.
  kLoopControl,
  kTerminate,  // OpTerminateInvocation in place of OpKill.
  kFunctionControl,
  kReturnValue,    // What a pointer argument points to is passed and returned by value.
  kHoistedAccess,  // Access chains with constant indices are made once, at the top of the function.
  kHeldValue,      // A run of accesses to a local is one load, inserts and extracts, and one store.
  kLoopTest,       // `if (a >= b) break` is a branch on `a < b`, as in a `for` loop.
  kDeadBlock,      // A block that nothing reaches follows a jump.
  kUnusedFunction,  // A function has a twin that nothing calls.
  kMixedSigns,      // Operands keep their signedness where the opcode ignores it.
  kNoNames,         // The module has no debug names.
};

// A choice depends on the case's seed and on a key that describes the place, such as the hash of a
// type. Keys never hold positions, so deleting one part of a shader leaves the rest as it was.
class Idioms {
 public:
  explicit Idioms(uint32_t seed) : seed_(seed) {}

  // Below `count`; always 0 under seed 0.
  unsigned Choose(Idiom idiom, uint64_t key, unsigned count) const {
    if (seed_ == 0) return 0;
    return ir::Mix(ir::Mix(seed_, static_cast<uint64_t>(idiom)), key) % count;
  }
  bool OneIn(unsigned count, Idiom idiom, uint64_t key = 0) const {
    return Choose(idiom, key, count) == 1;
  }
  // Three times in four.
  bool Mostly(Idiom idiom, uint64_t key = 0) const { return Choose(idiom, key, 4) != 0; }

 private:
  uint32_t seed_;
};

}  // namespace passdiff::passes::spirv
