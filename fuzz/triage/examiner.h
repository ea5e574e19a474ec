// Decides what one failure is. It runs in a process of its own, which runs no pass.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "fuzz/isolate/checker.h"
#include "fuzz/reduce/reducer.h"
#include "fuzz/triage/entry.h"
#include "fuzz/triage/ledger.h"
#include "fuzz/triage/triage.h"

namespace passdiff::fuzz {

// The first cause that a case with these traits may have, if there is any.
const Cause* FindPossibleCause(std::span<const Cause> causes, const Traits& traits);

bool HasTimeFor(const Ledger& ledger, const ir::Case& test_case, uint64_t family, Effort effort);

class Examiner {
 public:
  // `baseline` may be null.
  Examiner(Ledger& ledger, std::span<const Entry> known, Checker& checker, Checker* baseline)
      : ledger_(ledger), known_(known), checker_(checker), baseline_(baseline) {}

  // `is_alone`: no pass ran before the guilty one.
  Examination Examine(ir::Case test_case, Report report, bool is_alone);

 private:
  Examination AgainstBaseline(const ir::Case& test_case, const Report& report);
  Examination AgainstKnown(ir::Case test_case, Report report, bool is_alone);

  void LoadKnown(const std::string& pass);
  void Isolate(ir::Case& test_case, Report& report, bool is_alone);
  std::optional<Cause> Attribute(ir::Case& test_case, const Report& report,
                                 std::span<const Cause> causes);
  std::optional<Reduced> ReduceInTime(const ir::Case& test_case, ReduceOptions options = {});
  std::vector<Cause> CausesOf(uint64_t family, std::initializer_list<FindingStatus> statuses);

  Examination File(Reduced reduced, FindingStatus status);
  Examination FileUnder(const Cause& cause);
  Examination FileUnconfirmed(const ir::Case& test_case, const Report& report);

  Ledger& ledger_;
  std::span<const Entry> known_;
  Checker& checker_;
  Checker* baseline_;
};

}  // namespace passdiff::fuzz
