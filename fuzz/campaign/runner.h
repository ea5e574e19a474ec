// The process of a job that makes and checks cases. It exits when the run stops, when the cases run
// out, when its memory is spoilt, and when its keeper asks it to.
#pragma once

#include <cstdint>
#include <string_view>

#include "fuzz/campaign/state.h"
#include "fuzz/campaign/tally.h"
#include "fuzz/engines/breeder.h"
#include "fuzz/engines/schedule.h"
#include "fuzz/oracle/oracle.h"

namespace passdiff::fuzz {

class Runner {
 public:
  Runner(RunState& state, unsigned job);

  // Settles the case over which the last runner died, and replays what earlier runs have left.
  void CatchUp() noexcept;

  // These are the Harness's.
  void CheckNextInSequence();
  std::string_view Propose(std::string_view parent, std::string_view other);
  bool CheckProposed();

 private:
  void Enter(Job::Phase phase);
  void ExitIfDue() const;
  uint64_t ClaimCase();

  // Each of these works on the job's recipe.
  bool Make();
  void MakeMutant();
  bool LoadOld();
  const Result& Check(bool may_be_kept = true);
  void Judge(const Result& result);
  void Count(const Result& result, const ir::Case* test_case);
  void Examine(const Result& result);
  void Finish(const Result& result);
  void Replay();
  void Retry();

  RunState& state_;
  unsigned number_;
  Job& job_;
  Recipe& recipe_;
  Breeder breeder_;
  Oracle oracle_;
  Schedule schedule_;
  Tallier tallier_;
  // Of the current case.
  uint32_t target_ = 0;
  uint32_t instructions_ = 0;
  std::string_view proposed_;
  double proposing_seconds_ = 0;
};

}  // namespace passdiff::fuzz
