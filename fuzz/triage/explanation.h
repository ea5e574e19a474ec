// What a person needs to go from a failing case to a fix.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/case.h"

namespace passdiff::fuzz {

struct Explanation {
  struct Section {
    std::string title;  // `Compiler`, `Pass`, `Input`, `Diff`, `Stack` and so on.
    std::string text;   // Plain text, in lines. Those of a diff start with `+`, `-` or a space.
  };

  std::string summary;  // One line: the assertion, or the expected and the actual value.
  std::vector<Section> sections;
};

// A brief explanation leaves out what takes time: the stack and the compiler's own print-outs.
enum class Depth : uint8_t { kBrief, kFull };

// Checks the case in a child process, and explains its failure. Nothing if it does not fail.
std::optional<Explanation> Explain(const ir::Case& test_case, Depth depth = Depth::kFull);

// The whole explanation as text. It ends with the command that replays `file`.
std::string Render(const Explanation& explanation, std::string_view file);

}  // namespace passdiff::fuzz
