#include "fuzz/oracle/result.h"

namespace passdiff::fuzz {

ir::NameList NamesOf(FailureKind /*unused*/) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"miscompile", "crash", "invalid-ir", "contract", "hang"});
  return kNames;
}

ir::NameList NamesOf(Verdict /*unused*/) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"ok", "failed", "inconclusive", "unmet-precondition", "unsupported", "harness-fault"});
  return kNames;
}

}  // namespace passdiff::fuzz
