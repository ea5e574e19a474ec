// Putting a case into the corpus, and holding an entry to what its folder promises.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/isolate/checker.h"
#include "fuzz/triage/entry.h"

namespace passdiff::fuzz {

enum class Shelf : uint8_t {
  kRegressions,  // Its cases must pass.
  kKnown,        // Its cases must still fail on the versions that they name.
};
ir::NameList NamesOf(Shelf);

struct Promotion {
  std::string path;
  bool fails = false;   // In this build.
  bool is_new = false;  // The folder did not have it yet.
};

// Writes the case, reduced if it fails and is large, to `folder`. With no `name`, the file is
// called as its finding is. It replaces no file. Throws InputError.
Promotion Promote(Checker& checker, ir::Case test_case, Shelf shelf, const std::string& folder,
                  std::string name);

struct Judgement {
  enum class Outcome : uint8_t { kHolds, kBroken, kSkipped };

  Outcome outcome = Outcome::kHolds;
  std::string reason;
};

Judgement Judge(Checker& checker, const Entry& entry, Shelf shelf);

}  // namespace passdiff::fuzz
