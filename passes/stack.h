// Capturing call stacks, and naming their frames.
#pragma once

#include <array>
#include <span>
#include <string>

namespace passdiff::passes {

// Return addresses, innermost first.
struct Stack {
  std::array<void*, 64> frames;
  unsigned depth = 0;

  std::span<void* const> span() const { return {frames.data(), depth}; }
};

// Records the frames that lie below `limit` on the stack. It allocates nothing, and sees through a
// signal handler. If a damaged stack makes it fault, `stack` holds the frames up to there.
void CaptureStack(const void* limit, Stack& stack);

// The symbol of the function that a return address lies in. It is empty for the C and C++
// libraries, the sanitizers and the guard itself, which are never to blame.
const std::string& FunctionAt(void* address);

// One line a frame, with function, file and line.
std::string Symbolize(std::span<void* const> stack);

}  // namespace passdiff::passes
