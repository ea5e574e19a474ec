// Which passes a change to Mesa's files can break.
#pragma once

#include <set>
#include <string>

namespace passdiff::cli {

struct Affected {
  std::set<std::string> targets;      // Arguments for `fuzz`.
  std::set<std::string> not_covered;  // Files of passes that are not under test.
};

// `changed` has one path a line, relative to Mesa's tree.
Affected FindAffected(const std::string& changed);

}  // namespace passdiff::cli
