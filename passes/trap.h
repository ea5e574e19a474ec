// Surviving the code under test: its assertions, aborts, signals, sanitizer reports and hangs.
#pragma once

#include <span>
#include <string>

#include "passes/compiler.h"

namespace passdiff::passes {

Status GuardCall(void (*body)(const void*), const void* context, bool verbose);

// Runs `body`, and jumps out of it if it fails, without running destructors. Outside a guard, a
// failure ends the process as usual. A guard makes no system call unless something fails.
template <typename Body>
Status Guard(const Body& body, bool verbose) {
  return GuardCall([](const void* context) { (*static_cast<const Body*>(context))(); }, &body,
                   verbose);
}

// One line a frame, with function, file and line.
std::string Symbolize(std::span<void* const> stack);

}  // namespace passdiff::passes
