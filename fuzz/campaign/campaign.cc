#include "fuzz/campaign/campaign.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <random>

#include "fuzz/campaign/journal.h"
#include "fuzz/campaign/keeper.h"
#include "fuzz/process/child.h"

namespace passdiff::fuzz {
namespace {

constexpr double kTickSeconds = 0.1;
constexpr double kSaveSeconds = 5;
constexpr unsigned kMaxKeeperDeaths = 8;

class Supervisor {
 public:
  Supervisor(RunState& state, Journal& journal) : state_(state), journal_(journal) {
    for (unsigned job = 0; job < state.options.jobs(); ++job) keepers_.push_back(Start(job));
  }

  // Waits for news, at most until the deadline. False once every job has ended.
  bool Wait(double deadline) {
    const double left = state_.stopping() ? kTickSeconds : deadline - WallSeconds();
    const int signal = AwaitSignal({SIGCHLD, SIGINT, SIGTERM}, std::min(left, kTickSeconds));
    const bool is_asked = signal == SIGINT || signal == SIGTERM;
    interrupted_ |= is_asked && !state_.stopping();
    if (is_asked || WallSeconds() >= deadline) state_.Stop();
    for (unsigned job = 0; job < keepers_.size(); ++job) Poll(job);
    return std::ranges::any_of(keepers_, [](pid_t keeper) { return keeper != 0; });
  }

  bool interrupted() const { return interrupted_; }

 private:
  pid_t Start(unsigned job) {
    const pid_t keeper = ForkBound();
    if (keeper == 0) KeepJob(state_, job);
    return keeper;
  }

  void Poll(unsigned number) {
    int status = 0;
    if (keepers_[number] == 0 || waitpid(keepers_[number], &status, WNOHANG) == 0) return;
    keepers_[number] = 0;
    if (status == 0) return;
    Job& job = state_.jobs[number];
    job.ended_cpu_seconds +=
        job.keeper_cpu_seconds.exchange(0) + job.runner_cpu_seconds.exchange(0);
    if (++deaths_ > kMaxKeeperDeaths) {
      journal_.AddError("the engine keeps dying; the last time it " + DescribeEnd(status));
      state_.Stop();
    }
    if (state_.stopping()) return;
    ++job.totals.restarts;
    keepers_[number] = Start(number);
  }

  RunState& state_;
  Journal& journal_;
  std::vector<pid_t> keepers_;  // 0 for a job that has ended.
  unsigned deaths_ = 0;
  bool interrupted_ = false;
};

}  // namespace

std::string MakeRunId() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y%m%d-%H%M%S", std::gmtime(&now));
  return fmt::format("{}-{:06x}", date.data(), std::random_device()() >> 8);
}

CampaignRecord RunCampaign(const CampaignOptions& options, const std::string& run_id,
                           const CampaignFolder& folder, CampaignObserver& observer) {
  const double start = WallSeconds();
  // Ctrl-C goes to every process of the run, and only this one is to act on it.
  BlockSignals({SIGCHLD, SIGINT, SIGTERM});
  std::signal(SIGCHLD, SIG_DFL);
  RunState state(options, folder.earlier().findings, ListCorpus(folder.path()),
                 folder.scratch_path());
  Journal journal(state, folder, observer, run_id);
  Supervisor supervisor(state, journal);

  const double deadline = start + options.seconds.value_or(1e18);
  double next_save = start + 1;
  while (supervisor.Wait(deadline)) {
    journal.Update();
    const double now = WallSeconds();
    observer.Progress(now - start, journal.run(), journal.findings());
    if (now < next_save) continue;
    journal.Save();
    next_save = now + kSaveSeconds;
  }
  folder.ClearScratch();
  return journal.Close(supervisor.interrupted());
}

}  // namespace passdiff::fuzz
