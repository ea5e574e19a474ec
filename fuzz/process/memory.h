#pragma once

#include <cstdint>

namespace passdiff::fuzz {

// The memory of this process and all its descendants. A page that they share counts once.
uint64_t MemoryOfProcessTree();

}  // namespace passdiff::fuzz
