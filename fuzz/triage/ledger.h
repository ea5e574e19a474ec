// What triage has found and spent so far, in memory that all its processes share.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "fuzz/process/shared.h"
#include "fuzz/triage/finding.h"
#include "fuzz/triage/signature.h"

namespace passdiff::fuzz {

struct Cause {
  Signature signature;
  FindingStatus status = FindingStatus::kNew;
  std::string id;  // Several signatures may share one.
  std::string known_as;
};

// What triage can do about a failure, from the most to the least promising.
enum class Effort : uint8_t {
  kUnexplained,  // Reduce one that no cause so far can explain.
  kProbe,        // Ask the baseline, or take traits away.
  kAudit,        // Reduce one that a cause seems to explain.
};

class Ledger {
 public:
  struct Totals {
    std::atomic<uint64_t> failures;
    std::atomic<uint64_t> put_aside;
    std::atomic<uint64_t> reduced;
    std::atomic<bool> hurry;
    std::atomic<double> worker_seconds;   // As far as the workers have come by.
    std::atomic<double> inside_seconds;   // Triage's, in the workers.
    std::atomic<double> outside_seconds;  // Triage's, in its own processes.
  };
  Totals& totals() const { return totals_[0]; }

  // The reference is valid until the next call.
  const std::vector<Cause>& CausesIn(uint64_t family);
  // Of all families, the oldest first.
  std::vector<Cause> AllCauses() const;
  void Add(const Cause& cause);

  // True for the one call in any process that brings the key in.
  bool Claim(std::string_view key);
  bool IsClaimed(std::string_view key) const;

  // Whether that keeps triage within its share of the time, and leaves rarer families theirs.
  bool CanAfford(uint64_t family, Effort effort) const;
  void Charge(uint64_t family, double seconds);

 private:
  static constexpr size_t kMaxCauses = 1 << 16;
  static constexpr size_t kAccounts = 1 << 12;

  struct Accounts {
    std::array<std::atomic<double>, kAccounts> seconds;  // Families may share one.
    std::atomic<uint32_t> in_use;
  };

  SharedArray<Totals> totals_{1};
  SharedArray<Accounts> accounts_{1};
  SharedCounts claims_{4 * kMaxCauses};
  SharedLog log_{kMaxCauses, 512 * kMaxCauses};

  // This process's index of the log.
  std::unordered_map<uint64_t, std::vector<Cause>> causes_;
  size_t indexed_ = 0;
};

}  // namespace passdiff::fuzz
