// A quick `operator new` for SPIRV-Tools, which otherwise spends a fifth of a check in malloc.
#pragma once

#include <cstddef>

namespace passdiff::passes::spirv {

// While one exists, this thread's small objects come from lists by size. They may outlive it. Like
// malloc, the lists catch a second delete. Under the sanitizers `operator new` stays theirs.
//
// Create it outside a guard, whose jump runs no destructors.
class PoolScope {
 public:
  PoolScope();
  PoolScope(const PoolScope&) = delete;
  PoolScope& operator=(const PoolScope&) = delete;
  ~PoolScope();
};

// What `operator new` and `operator delete` call. Stacks leave out the frames of this namespace.
namespace pool {

// A block that is large, or asked for outside a scope or once the pool is full, comes from malloc.
void* Allocate(size_t size);
// A second call for one of the pool's blocks raises SIGABRT. So does a later write to its second
// word, when the block is next handed out.
void Free(void* pointer);
bool Owns(const void* pointer);

}  // namespace pool
}  // namespace passdiff::passes::spirv
