#include "fuzz/campaign/keeper.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <optional>

#include "fuzz/campaign/runner.h"
#include "fuzz/process/child.h"

namespace passdiff::fuzz {
namespace {

// Patience is counted in ticks, which stand still while the run is suspended.
constexpr double kTickSeconds = 0.05;
// The guards stop a pass long before this, so a case that takes it is stuck in the harness.
constexpr double kStuckSeconds = 30;
constexpr double kStuckSecondsPerInstruction = 0.01;
// How long a runner may go on once the run is stopping. A finding is worth a longer wait.
constexpr double kCheckingGraceSeconds = 0.25;
constexpr double kTriagingGraceSeconds = 10;
// A runner keeps the storage of its largest case, and each jump out of a failing pass leaks.
// A fresh one costs a few milliseconds.
constexpr double kLifeCpuSeconds = 2;
constexpr size_t kMaxGrowthBytes = 160 << 20;
constexpr unsigned kMaxIdleDeaths = 20;

class Keeper final : public Harness {
 public:
  Keeper(RunState& state, unsigned number)
      : state_(state), number_(number), job_(state.jobs[number]) {}

  bool running() const override { return !state_.stopping() && !job_.out_of_cases; }
  void CountCpuOf(pid_t helper) override { helper_ = helper; }
  uint32_t engine_seed() const override { return ir::Mix(state_.options.seed, number_) >> 33; }
  const Corpus& corpus() const override { return state_.corpus; }
  std::string scratch_folder() const override {
    return fmt::format("{}/{}", state_.scratch_folder, number_);
  }

  bool ForkRunner() override {
    job_.is_worn = false;
    const pid_t runner = ForkBound();
    if (runner == 0) {
      runner_.emplace(state_, number_).CatchUp();
      return true;
    }
    Watch(runner);
    job_.runner_cpu_seconds = 0;
    PublishCpu();
    job_.totals.restarts += running() && !job_.is_worn;
    return false;
  }

  void CheckNextInSequence() noexcept override { runner_->CheckNextInSequence(); }
  std::string_view Propose(std::string_view parent, std::string_view other) noexcept override {
    return runner_->Propose(parent, other);
  }
  bool CheckProposed() noexcept override { return runner_->CheckProposed(); }

 private:
  void PublishCpu() {
    job_.keeper_cpu_seconds =
        CpuSeconds() + ReapedCpuSeconds() + (helper_ == 0 ? 0 : CpuSeconds(helper_));
  }

  // Returns when the runner has ended.
  void Watch(pid_t runner) {
    uint64_t heartbeat = job_.heartbeat;
    double still_seconds = 0;
    double stopping_seconds = 0;
    int status = 0;
    while (waitpid(runner, &status, WNOHANG) == 0) {
      if (AwaitSignal({SIGCHLD}, kTickSeconds) != 0) continue;
      PublishCpu();
      job_.runner_cpu_seconds = CpuSeconds(runner);
      job_.is_worn = job_.runner_cpu_seconds > kLifeCpuSeconds ||
                     ResidentBytes(runner) > ResidentBytes(getpid()) + kMaxGrowthBytes;
      const bool has_moved = std::exchange(heartbeat, job_.heartbeat) != job_.heartbeat;
      still_seconds = has_moved ? 0 : still_seconds + kTickSeconds;
      if (state_.stopping()) stopping_seconds += kTickSeconds;
      if (IsOverdue(still_seconds, stopping_seconds)) {
        kill(runner, SIGKILL);
        Reap(runner);
        return NoteDeath("hung");
      }
    }
    if (status != 0 || job_.phase != Job::Phase::kIdle) NoteDeath(DescribeEnd(status));
  }

  bool IsOverdue(double still_seconds, double stopping_seconds) const {
    const Job::Phase phase = job_.phase;
    if (phase == Job::Phase::kTriaging) return stopping_seconds > kTriagingGraceSeconds;
    const double limit = kStuckSeconds + kStuckSecondsPerInstruction * state_.options.size;
    return stopping_seconds > kCheckingGraceSeconds ||
           (phase != Job::Phase::kIdle && still_seconds > limit);
  }

  // The next runner takes up the case, if there was one.
  void NoteDeath(const std::string& how) {
    job_.last_death.set(how);
    if (job_.phase != Job::Phase::kIdle) {
      job_.totals.abandoned += state_.stopping();
      return;
    }
    if (state_.stopping()) return;
    if (++idle_deaths_ <= kMaxIdleDeaths) {
      ++job_.totals.unrepeated;
    } else {
      state_.Send(Event::kError, {"workers keep dying inside the engine; the last " + how});
      state_.Stop();
    }
  }

  RunState& state_;
  unsigned number_;
  Job& job_;
  pid_t helper_ = 0;
  unsigned idle_deaths_ = 0;
  std::optional<Runner> runner_;  // Only in a runner.
};

}  // namespace

void KeepJob(RunState& state, unsigned job) {
  try {
    Keeper keeper(state, job);
    RunEngine(state.options.engine, keeper);
  } catch (const std::exception& error) {
    state.Send(Event::kError, {error.what()});
    state.Stop();
  }
  _exit(0);
}

}  // namespace passdiff::fuzz
