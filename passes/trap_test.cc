#include "passes/trap.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

using passdiff::passes::FailGuard;
using passdiff::passes::Guard;
using passdiff::passes::Problem;
using passdiff::passes::Status;

// Each of these fails in its own way. They are outside any namespace, as a C compiler's are.
namespace {
volatile int zero = 0;
[[maybe_unused]] volatile size_t four = 4;
}  // namespace

[[gnu::noinline]] void Asserts() { assert(zero == 1); }
[[gnu::noinline]] void Aborts() { std::abort(); }
[[gnu::noinline, clang::no_sanitize("undefined")]] void WritesTo(uintptr_t address) {
  *reinterpret_cast<volatile int*>(address + zero) = 1;
}
[[gnu::noinline]] void Recurses() {
  if (zero == 0) Recurses();
  zero = 0;
}
[[gnu::noinline]] void Spins() {
  while (zero == 0) continue;
}

namespace {

Problem ProblemOf(void (*body)(), bool verbose = false) {
  return Guard([&] { body(); }, verbose, {.milliseconds = 60'000})
      .value_or(Problem{.site = "none"});
}

bool CatchesHang() {
  const Status status = Guard([] { Spins(); }, /*verbose=*/false, {.milliseconds = 100});
  return status && status->kind == Problem::Kind::kHang;
}

TEST(TrapTest, RunsTheBody) {
  int runs = 0;
  EXPECT_FALSE(Guard([&] { ++runs; }, /*verbose=*/false));
  EXPECT_EQ(runs, 1);
}

TEST(TrapTest, NamesEachFailureAlikeEveryTime) {
  for (const bool verbose : {false, true, false}) {
    EXPECT_EQ(ProblemOf(Asserts, verbose).site,
              "trap_test.cc: Asserts: assertion 'zero == 1' failed");
    EXPECT_EQ(ProblemOf(Aborts, verbose).site, "Aborts: abort");
    EXPECT_EQ(ProblemOf([] { WritesTo(0); }, verbose).site, "WritesTo: segmentation fault");
    EXPECT_EQ(ProblemOf(Recurses, verbose).site, "Recurses: stack overflow");
    EXPECT_EQ(ProblemOf([] { throw std::range_error("x"); }, verbose).site, "uncaught exception");
  }
}

TEST(TrapTest, TaintsOnlyWhereMemoryMayBeCorrupt) {
  EXPECT_FALSE(ProblemOf(Asserts).taints);
  EXPECT_FALSE(ProblemOf([] { WritesTo(8); }).taints);
  EXPECT_TRUE(ProblemOf([] { WritesTo(uintptr_t{1} << 24); }).taints);
}

TEST(TrapTest, VerboseStackHasFunctionFileAndLine) {
  EXPECT_TRUE(ProblemOf(Asserts).stack.empty());
  const std::string text = passdiff::passes::Symbolize(ProblemOf(Asserts, /*verbose=*/true).stack);
  EXPECT_TRUE(text.starts_with("#0 Asserts() passes/trap_test.cc:")) << text;
  EXPECT_EQ(text.find("testing::"), std::string::npos) << text;
}

TEST(TrapTest, GuardsNest) {
  const Problem outer = ProblemOf([] { FailGuard({.site = "after " + ProblemOf(Aborts).site}); });
  EXPECT_EQ(outer.site, "after Aborts: abort");
}

TEST(TrapTest, CatchesHangsAlsoAfterFork) {
  EXPECT_TRUE(CatchesHang());
  const pid_t child = fork();
  if (child == 0) _exit(CatchesHang() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(TrapTest, FailuresOutsideAGuardEndTheProcess) {
  ProblemOf(Asserts);
  EXPECT_EXIT(Asserts(), testing::KilledBySignal(SIGABRT), "zero == 1");
  EXPECT_EXIT(Aborts(), testing::KilledBySignal(SIGABRT), "");
  EXPECT_DEATH(WritesTo(0), "");
}

}  // namespace

#if __has_feature(address_sanitizer)

[[gnu::noinline]] void Overflows() { static_cast<volatile char*>(std::malloc(four))[four] = 1; }
[[gnu::noinline]] void CopiesTooMuch() {
  static void* volatile block = std::malloc(four);
  std::memcpy(block, "too long", 2 * four);
}
[[gnu::noinline]] void AddsTooMuch() { zero = INT_MAX + static_cast<int>(four); }

TEST(TrapTest, SanitizerReportsAreProblems) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(ProblemOf(Overflows).site, "Overflows: AddressSanitizer: heap-buffer-overflow");
    EXPECT_EQ(ProblemOf(CopiesTooMuch).site,
              "CopiesTooMuch: AddressSanitizer: heap-buffer-overflow");
    EXPECT_EQ(ProblemOf(AddsTooMuch).site,
              "AddsTooMuch: UndefinedBehaviorSanitizer: signed-integer-overflow");
  }
  EXPECT_DEATH(Overflows(), "heap-buffer-overflow");
}

#endif
