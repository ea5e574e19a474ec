// Questions about deref chains.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/shader.h"

namespace passdiff::ir {

// A chain starts at a variable or at a cast.
inline bool IsDerefRoot(Op op) { return op == Op::kDerefVar || op == Op::kDerefCast; }

// The nearest variable deref or cast at or above `deref`.
ValueId RootOf(const Function& function, ValueId deref);
// The variable that `deref` lies in, also through casts of derefs; nothing if the chain starts at a
// parameter, a phi, a descriptor or a loaded pointer.
VariableId VariableOf(const Function& function, ValueId deref);
// Replaces `path` with the chain from the root down to `deref`.
void PathOf(const Function& function, ValueId deref, std::vector<ValueId>& path);
bool HasWildcard(const Function& function, ValueId deref);
// The bytes that a pointer-as-array below `deref` steps by; 0 if its cast declares none.
uint32_t PointerStride(const Shader& shader, const Function& function, ValueId deref);

// Whether an instruction only accesses memory through that operand, or derives a part from it. Any
// other use of a deref lets its address escape: a cast, pointer-as-array, a call, a phi, a store
// of the pointer itself, a memcpy.
bool IsPlainDerefUse(Op op, unsigned operand);

}  // namespace passdiff::ir
