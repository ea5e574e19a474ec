// Surviving the code under test: its assertions, aborts, signals, sanitizer reports and hangs.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "passes/compiler.h"
#include "passes/stack.h"

namespace passdiff::passes {

// The CPU time after which a guarded call counts as hung.
struct Budget {
  uint32_t milliseconds = 20'000;
};

// Far more than any pass needs for a shader of this size, and a second for a small one.
Budget BudgetFor(const ir::Shader& shader);
// Cuts those budgets to a fraction, for reducing a hang, where every step spends one.
void ShortenBudgets(bool shorten);

Status GuardCall(void (*body)(const void*), const void* context, bool verbose, Budget budget);

// Runs `body`, and jumps out of it if it fails, without running destructors. An exception is a
// crash too. Outside a guard, a failure ends the process as usual. A guard makes no system call
// unless something fails. Guards nest.
template <typename Body>
Status Guard(const Body& body, bool verbose, Budget budget = {}) {
  return GuardCall([](const void* context) { (*static_cast<const Body*>(context))(); }, &body,
                   verbose, budget);
}

// Leaves the innermost guard, which returns `problem`, with the stack if it is verbose.
[[noreturn]] void FailGuard(Problem problem);

// The same for a crash, whose site becomes the innermost function of the compiler and `what`. It
// allocates nothing, so a signal handler may call it.
[[noreturn]] void CrashGuard(const char* what, const char* detail, bool taints);

bool InGuard();

}  // namespace passdiff::passes
