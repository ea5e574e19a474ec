#include "passes/spirv/pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <span>
#include <vector>

namespace passdiff::passes::spirv::pool {
namespace {

constexpr size_t kLargest = 1024;

bool IsPooled(size_t size) {
  void* const block = Allocate(size);
  const bool is_pooled = Owns(block);
  Free(block);
  return is_pooled;
}

TEST(PoolTest, ServesSmallBlocksInsideAScope) {
  EXPECT_FALSE(IsPooled(1));
  {
    const PoolScope outer;
    {
      const PoolScope inner;
    }
    EXPECT_TRUE(IsPooled(1));
    EXPECT_TRUE(IsPooled(kLargest));
    EXPECT_FALSE(IsPooled(0));
    EXPECT_FALSE(IsPooled(kLargest + 1));
  }
  EXPECT_FALSE(IsPooled(1));
}

TEST(PoolTest, BlocksAreAlignedAndApartAndOutliveTheirScope) {
  std::vector<std::span<uint8_t>> blocks;
  {
    const PoolScope scope;
    for (size_t i = 0; i < 3 * kLargest; ++i) {
      const size_t size = i % kLargest + 1;
      std::ranges::fill(blocks.emplace_back(static_cast<uint8_t*>(Allocate(size)), size),
                        static_cast<uint8_t>(i));
    }
  }
  for (size_t i = 0; i < blocks.size(); ++i) {
    const std::span<uint8_t> block = blocks[i];
    ASSERT_EQ(reinterpret_cast<uintptr_t>(block.data()) % __STDCPP_DEFAULT_NEW_ALIGNMENT__, 0U);
    ASSERT_EQ(std::ranges::count(block, static_cast<uint8_t>(i)), std::ssize(block)) << i;
    Free(block.data());
  }
}

TEST(PoolTest, ReusesABlockForItsOwnSizeAlone) {
  const PoolScope scope;
  void* const first = Allocate(32);
  Free(first);
  void* const larger = Allocate(33);
  void* const again = Allocate(17);
  EXPECT_NE(larger, first);
  EXPECT_EQ(again, first);
  Free(larger);
  Free(again);
}

// Ends the process, since pages are never given back.
[[noreturn]] void FillThePool() {
  const PoolScope scope;
  void* last = nullptr;
  while (IsPooled(kLargest)) last = Allocate(kLargest);
  Free(last);
  std::_Exit(IsPooled(kLargest) ? 0 : 1);
}

TEST(PoolDeathTest, TurnsToMallocWhileItIsFull) {
  EXPECT_EXIT(FillThePool(), testing::ExitedWithCode(0), "");
}

void* FreedBlock() {
  void* const block = Allocate(16);
  Free(block);
  return block;
}

TEST(PoolDeathTest, CatchesTheUseOfAFreedBlock) {
  const auto free_twice = [] {
    const PoolScope scope;
    Free(FreedBlock());
  };
  const auto write_after_free = [] {
    const PoolScope scope;
    std::memset(FreedBlock(), 0, 16);
    Allocate(16);
  };
  EXPECT_EXIT(free_twice(), testing::KilledBySignal(SIGABRT), "");
  EXPECT_EXIT(write_after_free(), testing::KilledBySignal(SIGABRT), "");
}

}  // namespace
}  // namespace passdiff::passes::spirv::pool
