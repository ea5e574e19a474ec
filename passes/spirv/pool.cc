#include "passes/spirv/pool.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace passdiff::passes::spirv {
namespace {

constinit thread_local unsigned open_scopes = 0;

}  // namespace

PoolScope::PoolScope() { ++open_scopes; }
PoolScope::~PoolScope() { --open_scopes; }

namespace pool {
namespace {

constexpr size_t kGranule = 16;
constexpr size_t kLargest = 1024;
constexpr size_t kPageSize = size_t{16} << 10;
constexpr size_t kPageCount = 1024;
constexpr uint64_t kFreeMark = 0xf2ee'b10c'dead'beef;

struct FreeBlock {
  FreeBlock* next;
  uint64_t mark;
};

// A page holds blocks of one size. Once all are taken, the rest comes from malloc.
alignas(64) constinit std::array<char, kPageSize * kPageCount> pages{};
constinit std::array<uint8_t, kPageCount> granules_of_page{};
constinit std::atomic<size_t> pages_taken = 0;
constinit thread_local std::array<FreeBlock*, kLargest / kGranule + 1> free_lists{};

// A guard takes a signal, unlike a call of abort, to mean that the process must be replaced.
void ReportDamage() {
  free_lists = {};
  std::raise(SIGABRT);
}

[[gnu::noinline]] FreeBlock* TakePage(size_t granules) {
  const size_t page = pages_taken++;
  if (page >= kPageCount) return nullptr;
  granules_of_page[page] = granules;
  FreeBlock* list = nullptr;
  const size_t size = granules * kGranule;
  for (size_t count = kPageSize / size; count > 0; --count) {
    list = new (&pages[page * kPageSize + (count - 1) * size]) FreeBlock{list, kFreeMark};
  }
  return list;
}

// Beyond the pages for any pointer that is not into them.
uintptr_t OffsetOf(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(pages.data());
}

}  // namespace

bool Owns(const void* pointer) { return OffsetOf(pointer) < pages.size(); }

void* Allocate(size_t size) {
  if (open_scopes != 0 && size - 1 < kLargest) {
    const size_t granules = (size + kGranule - 1) / kGranule;
    FreeBlock*& list = free_lists[granules];
    if (FreeBlock* block = list != nullptr ? list : TakePage(granules)) {
      if (block->mark != kFreeMark) ReportDamage();  // It was written after its delete.
      list = block->next;
      block->mark = 0;
      return block;
    }
  }
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void Free(void* pointer) {
  if (!Owns(pointer)) return std::free(pointer);
  if (static_cast<FreeBlock*>(pointer)->mark == kFreeMark) ReportDamage();
  FreeBlock*& list = free_lists[granules_of_page[OffsetOf(pointer) / kPageSize]];
  list = new (pointer) FreeBlock{list, kFreeMark};
}

}  // namespace pool
}  // namespace passdiff::passes::spirv

#if !__has_feature(address_sanitizer) && !__has_feature(memory_sanitizer)

// The library's array and nothrow forms call these.
void* operator new(size_t size) { return passdiff::passes::spirv::pool::Allocate(size); }
void operator delete(void* pointer) noexcept { passdiff::passes::spirv::pool::Free(pointer); }
void operator delete(void* pointer, size_t /*size*/) noexcept {
  passdiff::passes::spirv::pool::Free(pointer);
}

#endif
