// One root cause, with its reproducer.
#pragma once

#include <cstdint>
#include <string>

#include "fuzz/oracle/result.h"
#include "fuzz/triage/explanation.h"
#include "ir/case.h"
#include "ir/names.h"

namespace passdiff::fuzz {

// Only kNew fails a run.
enum class FindingStatus : uint8_t {
  kNew,
  kKnown,        // It matches an entry of the known corpus.
  kPreexisting,  // The baseline fails in just the same way.
  kUnconfirmed,  // It did not repeat in a fresh process.
};
ir::NameList NamesOf(FindingStatus);

struct Finding {
  std::string id;  // The same from run to run, and fit for a file name.
  std::string pass;
  FailureKind kind = FailureKind::kMiscompile;
  FindingStatus status = FindingStatus::kNew;
  std::string known_as;  // The corpus entry that it matches.
  ir::Case test_case;    // Reduced, unless it is unconfirmed.
  uint32_t instructions = 0;
  Explanation explanation;
};

}  // namespace passdiff::fuzz
