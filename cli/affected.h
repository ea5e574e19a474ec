// Which passes a change to Mesa's files can break.
#pragma once

#include <set>
#include <string>

namespace passdiff::cli {

struct Affected {
  std::set<std::string> targets;      // Arguments for `fuzz`.
  std::set<std::string> not_covered;  // Files of passes that are not under test.
  std::set<std::string> shared;       // Files that any pass may depend on.
};

// `changed` has one path a line, relative to Mesa's tree.
Affected FindAffected(const std::string& changed);

}  // namespace passdiff::cli
