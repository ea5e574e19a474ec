// The pieces that edits are made of. Each appends what it needs at the site.
#pragma once

#include <cstdint>

#include "fuzz/mutate/site.h"

namespace passdiff::fuzz::mutate {

// Bits near `old`, or at an edge of the width.
uint64_t PerturbBits(Random& random, uint64_t old, unsigned bits);

// A value that is no address: one from the shader, or a constant.
ValueId AnyValue(Site& site, ir::Shape shape);
ValueId AnyCondition(Site& site);
// An index of `bits` bits below `length`, constant or not.
ValueId AnyIndex(Site& site, unsigned bits, uint32_t length);

// Edits leave larger variables alone.
inline constexpr uint32_t kMaxScalars = 512;
// A temporary that the function uses, and that holds data; nothing if there is none.
ir::VariableId FindTemporary(Site& site);

// A deref of data that the function already has, with no wildcard; nothing if there is none.
ValueId FindDeref(Site& site, bool writable);
// The same place as a deref of `from`, at the point; nothing if it cannot be reached from there.
// With `root`, the chain starts at that variable instead.
ValueId RebuildDeref(Site& site, const ir::Function& from, ValueId deref, ir::VariableId root = {});
// Goes down to a leaf, or to one of its components; nothing if there is no leaf.
ValueId DescendToLeaf(Site& site, ValueId deref);
// A deref with the same bare type as `like`; nothing if none turns up.
ValueId DerefLike(Site& site, TypeId like, bool writable);

// Makes a value count for the result of the shader.
void Observe(Site& site, ValueId value);

}  // namespace passdiff::fuzz::mutate
