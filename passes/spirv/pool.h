// A quick `operator new` for SPIRV-Tools, which otherwise spends a fifth of a check in malloc.
#pragma once

namespace passdiff::passes::spirv {

// While one exists, this thread's small objects come from lists by size. They may outlive it. Like
// malloc, the lists catch a second delete. Under the sanitizers it does nothing.
//
// Create it outside a guard, whose jump runs no destructors.
class PoolScope {
 public:
  PoolScope();
  PoolScope(const PoolScope&) = delete;
  PoolScope& operator=(const PoolScope&) = delete;
  ~PoolScope();
};

}  // namespace passdiff::passes::spirv
