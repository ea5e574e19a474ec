#include "passes/mesa/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

#include "ir/bits.h"
#include "passes/sanitizers.h"
#include "passes/trap.h"
#include "third_party/mesa/allocator.h"

namespace passdiff::passes::mesa::arena {
namespace {

// Nothing else lies within terabytes of it, so a wild index into a block harms only the arena.
constexpr uintptr_t kAddress = uintptr_t{1} << 45;
constexpr size_t kCapacity = size_t{32} << 20;
// Larger blocks are mostly slabs of instructions, of which a small shader touches little.
constexpr size_t kLargestFilled = 4096;
constexpr int kFreshByte = 0xab;
constexpr int kFreedByte = 0xdd;
constexpr std::string_view kCanary =
    "\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd"
    "\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd\xfd";

struct Header {
  static constexpr uint64_t kLive = 0xa110'ca7e'd000'0000;
  static constexpr uint64_t kFreed = 0xf2ee'd000'0000'0000;

  uint64_t size;
  uint64_t seal;  // The size, plus the state.

  char* data() { return reinterpret_cast<char*>(this + 1); }
};

constexpr size_t Footprint(size_t size) {
  return ir::AlignUp(sizeof(Header) + size + kCanary.size(), alignof(std::max_align_t));
}

char* base = nullptr;
size_t capacity = 0;
size_t used = 0;
size_t checked = 0;
bool spilled = false;
std::string saved;

// Null if the block must come from libc.
char* Allocate(size_t size) {
  if (size > kCapacity || Footprint(size) > capacity - used) {
    spilled = true;
    return nullptr;
  }
  auto* header = reinterpret_cast<Header*>(base + used);
  *header = {size, size + Header::kLive};
  std::memcpy(header->data() + size, kCanary.data(), kCanary.size());
  used += Footprint(size);
  return header->data();
}

bool Owns(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(base) < capacity;
}

Header& LiveHeaderOf(void* pointer) {
  Header& header = static_cast<Header*>(pointer)[-1];
  if (header.seal != header.size + Header::kLive) {
    if (!InGuard()) std::abort();
    CrashGuard("frees a heap block that is not allocated", "", /*taints=*/false);
  }
  return header;
}

}  // namespace

void Reset() {
  if (base == nullptr && !kSanitized) {
    void* memory = mmap(reinterpret_cast<void*>(kAddress), kCapacity, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED) {
      base = static_cast<char*>(memory);
      capacity = kCapacity;
    }
  }
  used = 0;
  checked = 0;
  spilled = false;
}

void Save() { saved.assign(base, base + used); }

void Restore() { std::ranges::copy(saved, base); }

bool Spilled() { return spilled; }

bool CheckNewBlocks() {
  while (checked < used) {
    auto* header = reinterpret_cast<Header*>(base + checked);
    const uint64_t state = header->seal - header->size;
    if (state != Header::kLive && state != Header::kFreed) return false;
    if (std::memcmp(header->data() + header->size, kCanary.data(), kCanary.size()) != 0) {
      return false;
    }
    checked += Footprint(header->size);
  }
  return true;
}

extern "C" void* passdiff_mesa_malloc(size_t size) {
  char* block = Allocate(size);
  if (block == nullptr) return std::malloc(size);
  if (size <= kLargestFilled) std::memset(block, kFreshByte, size);
  return block;
}

extern "C" void* passdiff_mesa_calloc(size_t count, size_t size) {
  size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total)) return nullptr;
  char* block = Allocate(total);
  return block == nullptr ? std::calloc(count, size) : std::memset(block, 0, total);
}

// The block always moves, so a pointer that is kept into it shows.
extern "C" void* passdiff_mesa_realloc(void* pointer, size_t size) {
  if (pointer == nullptr) return passdiff_mesa_malloc(size);
  if (!Owns(pointer)) return std::realloc(pointer, size);
  const size_t kept = std::min<size_t>(size, LiveHeaderOf(pointer).size);
  void* moved = passdiff_mesa_malloc(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, pointer, kept);
  passdiff_mesa_free(pointer);
  return moved;
}

extern "C" void passdiff_mesa_free(void* pointer) {
  if (!Owns(pointer)) {
    std::free(pointer);
    return;
  }
  Header& header = LiveHeaderOf(pointer);
  header.seal = header.size + Header::kFreed;
  std::memset(pointer, kFreedByte, std::min<size_t>(header.size, kLargestFilled));
}

}  // namespace passdiff::passes::mesa::arena
