#include "fuzz/engines/schedule.h"

#include <algorithm>

namespace passdiff::fuzz {
namespace {

// A target has stalled once it has run this many cases, and a quarter of all, with no gain.
constexpr uint64_t kPatience = 2000;
constexpr double kStalledPrice = 3;
// How far the engine's own choice of what to mutate may put a target ahead.
constexpr double kLead = 1.5;

}  // namespace

uint32_t Schedule::Neediest() const {
  return std::ranges::min_element(accounts_, {}, &Account::charged) - accounts_.begin();
}

bool Schedule::MayOvertake(uint32_t target, uint32_t neediest) const {
  return accounts_[target].charged <= kLead * accounts_[neediest].charged;
}

void Schedule::Charge(uint32_t target, double seconds, bool gained) {
  Account& account = accounts_[target];
  ++account.cases;
  if (gained) account.cases_at_last_gain = account.cases;
  const bool stalled =
      account.cases - account.cases_at_last_gain > std::max(kPatience, account.cases / 4);
  account.charged += stalled ? seconds * kStalledPrice : seconds;
}

}  // namespace passdiff::fuzz
