#include "fuzz/process/child.h"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <system_error>
#include <vector>

namespace passdiff::fuzz {
namespace {

struct RunningTask {
  size_t index = 0;
  pid_t process = 0;
  int pipe = -1;
  std::string output;
};

// An exception must not unwind into the parent's frames, so it ends the child.
[[noreturn]] void ServeTask(const std::function<std::string(size_t)>& task, size_t index,
                            int pipe) noexcept {
  const std::string output = task(index);
  for (std::string_view rest = output; !rest.empty();) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(pipe, rest.data(), rest.size()));
    if (written < 0) _exit(1);
    rest.remove_prefix(written);
  }
  _exit(0);
}

RunningTask StartTask(const std::function<std::string(size_t)>& task, size_t index) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  const pid_t process = ForkBound();
  if (process == 0) ServeTask(task, index, ends[1]);
  close(ends[1]);
  return {.index = index, .process = process, .pipe = ends[0]};
}

// False at the end of the output.
bool ReadSome(RunningTask& task) {
  std::array<char, 1 << 16> buffer;
  const ssize_t size = TEMP_FAILURE_RETRY(read(task.pipe, buffer.data(), buffer.size()));
  if (size > 0) task.output.append(buffer.data(), size);
  return size > 0;
}

TaskResult FinishTask(RunningTask& task) {
  close(task.pipe);
  const int status = Reap(task.process);
  return {std::move(task.output), status == 0 ? "" : DescribeEnd(status)};
}

sigset_t SetOf(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

double Seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace

pid_t ForkBound() {
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
  }
  return child;
}

int Reap(pid_t child) {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status;
}

std::string DescribeEnd(int wait_status) {
  if (!WIFSIGNALED(wait_status)) {
    return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
  }
  const int signal = WTERMSIG(wait_status);
  return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

void RunTasks(size_t count, unsigned jobs, const std::function<std::string(size_t)>& task,
              const std::function<void(size_t, TaskResult)>& done) {
  std::vector<RunningTask> running;
  std::map<size_t, TaskResult> finished;
  for (size_t started = 0, reported = 0; reported < count;) {
    while (started < count && running.size() < jobs) running.push_back(StartTask(task, started++));
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const RunningTask& one : running) pipes.push_back({.fd = one.pipe, .events = POLLIN});
    poll(pipes.data(), pipes.size(), -1);
    for (size_t i = running.size(); i-- > 0;) {
      if (pipes[i].revents == 0 || ReadSome(running[i])) continue;
      finished[running[i].index] = FinishTask(running[i]);
      running.erase(running.begin() + static_cast<ptrdiff_t>(i));
    }
    while (auto next = finished.extract(reported)) done(reported++, std::move(next.mapped()));
  }
}

TaskResult RunTask(const std::function<std::string()>& task) {
  TaskResult result;
  RunTasks(
      1, 1, [&](size_t) { return task(); },
      [&](size_t, TaskResult given) { result = std::move(given); });
  return result;
}

void BlockSignals(std::initializer_list<int> signals) {
  const sigset_t set = SetOf(signals);
  sigprocmask(SIG_BLOCK, &set, nullptr);
}

int AwaitSignal(std::initializer_list<int> signals, double seconds) {
  const sigset_t set = SetOf(signals);
  const auto nanoseconds = static_cast<int64_t>(std::max(seconds, 0.0) * 1e9);
  const timespec timeout{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  return std::max(sigtimedwait(&set, nullptr, &timeout), 0);
}

size_t ResidentBytes(pid_t process) {
  size_t all_pages = 0;
  size_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> all_pages >> resident_pages;
  return resident_pages * getpagesize();
}

unsigned AvailableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) != 0) return sysconf(_SC_NPROCESSORS_ONLN);
  return CPU_COUNT(&cores);
}

double WallSeconds() { return Seconds(CLOCK_MONOTONIC); }

double CpuSeconds(pid_t process) {
  clockid_t clock = CLOCK_PROCESS_CPUTIME_ID;
  if (process != 0 && clock_getcpuclockid(process, &clock) != 0) return 0;
  return Seconds(clock);
}

double ReapedCpuSeconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

}  // namespace passdiff::fuzz
