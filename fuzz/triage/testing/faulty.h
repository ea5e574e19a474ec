// A compiler for tests, whose one pass does nothing unless it is given faults.
#pragma once

#include <cstdint>

#include "ir/flags.h"
#include "passes/compiler.h"

namespace passdiff::fuzz::faulty {

inline constexpr const char* kPass = "faulty:pass";
// Holds the bits of the server's faults.
inline constexpr const char* kFaultsVariable = "FAULTS";

enum class Fault : uint8_t {
  kForgetsMasks,
  kChangesAtomics,
  kSegfaultsOnCopies,
  kLosesAParent,  // It leaves invalid IR.
  kHangsOnBarriers,
  kCrashesWhenWarm,  // On every shader but a process's first, as a damaged heap might make it.
};
using Faults = ir::Flags<Fault>;

// Adds the compiler to this process, and sets the faults for it and for those that it forks later.
void Install(Faults given);

}  // namespace passdiff::fuzz::faulty
