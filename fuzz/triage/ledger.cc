#include "fuzz/triage/ledger.h"

#include <algorithm>

#include "fuzz/process/message.h"
#include "ir/bits.h"

namespace passdiff::fuzz {
namespace {

// An effort is affordable while triage as a whole has taken less than this.
struct Allowance {
  double share;  // Of the workers' time. A quarter of that is a fifth of the whole.
  double head_start_seconds;
};
constexpr std::array<Allowance, 3> kAllowances = {{{0.21, 1.0}, {0.14, 0.2}, {0.08, 0}}};

// On top of that, the families share this equally for probes, so that none can starve another.
constexpr double kReservedShare = 0.03;

Cause DecodeCause(std::string_view message) {
  const std::vector<std::string_view> fields = Unpack(message);
  return {FromField<Signature>(fields[0]), FromField<FindingStatus>(fields[1]),
          std::string(fields[2]), std::string(fields[3])};
}

}  // namespace

const std::vector<Cause>& Ledger::CausesIn(uint64_t family) {
  for (; !log_[indexed_].empty(); ++indexed_) {
    const Cause cause = DecodeCause(log_[indexed_]);
    causes_[cause.signature.family].push_back(cause);
  }
  return causes_[family];
}

std::vector<Cause> Ledger::AllCauses() const {
  std::vector<Cause> causes;
  while (!log_[causes.size()].empty()) causes.push_back(DecodeCause(log_[causes.size()]));
  return causes;
}

void Ledger::Add(const Cause& cause) {
  log_.Append(Pack({AsField(cause.signature), AsField(cause.status), cause.id, cause.known_as}));
}

bool Ledger::Claim(std::string_view key) { return claims_.Add(ir::Mix(0, key)); }

bool Ledger::IsClaimed(std::string_view key) const { return claims_[ir::Mix(0, key)] != 0; }

bool Ledger::CanAfford(uint64_t family, Effort effort) const {
  const double fuzzing = totals().worker_seconds - totals().inside_seconds;
  const double spent = totals().inside_seconds + totals().outside_seconds;
  const Allowance& allowance = kAllowances[static_cast<size_t>(effort)];
  if (spent < allowance.share * fuzzing + allowance.head_start_seconds) return true;
  const double reserved = kReservedShare * fuzzing / std::max(accounts_->in_use.load(), 1U);
  return effort != Effort::kAudit && accounts_->seconds[family % kAccounts] < reserved + 0.002;
}

void Ledger::Charge(uint64_t family, double seconds) {
  totals().outside_seconds += seconds;
  if (accounts_->seconds[family % kAccounts].fetch_add(seconds) == 0) ++accounts_->in_use;
}

}  // namespace passdiff::fuzz
