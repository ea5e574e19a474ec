// Divides a guided worker's time among its targets.
#pragma once

#include <cstdint>
#include <span>

namespace passdiff::fuzz {

// Each target is charged for its time, and the one that owes least goes next. All start at the
// same price, so each gets an equal share early. It rises for one that has stopped gaining
// coverage.
class Schedule {
 public:
  struct Account {
    double charged;
    uint64_t cases;
    uint64_t cases_at_last_gain;
  };

  // One account a target, which starts as zeros.
  explicit Schedule(std::span<Account> accounts) : accounts_(accounts) {}

  uint32_t Neediest() const;
  // Whether a target may have a turn although `neediest` owes less.
  bool MayOvertake(uint32_t target, uint32_t neediest) const;
  void Charge(uint32_t target, double seconds, bool gained);

 private:
  std::span<Account> accounts_;
};

}  // namespace passdiff::fuzz
