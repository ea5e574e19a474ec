// Child processes, and the time that processes take.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>

namespace passdiff::fuzz {

// As fork(), but the child is killed when its parent ends. Throws std::system_error.
pid_t ForkBound();

// Waits for a child to end, and returns its wait status.
int Reap(pid_t child);
// `was killed by signal 11 (Segmentation fault)`, or `exited with status 1`.
std::string DescribeEnd(int wait_status);

struct TaskResult {
  std::string output;
  std::string death;  // How the process ended, if the task did not return. Otherwise empty.
};

// Runs each task in a fresh process, `jobs` at a time. `done` gets the results in order.
void RunTasks(size_t count, unsigned jobs, const std::function<std::string(size_t)>& task,
              const std::function<void(size_t, TaskResult)>& done);
TaskResult RunTask(const std::function<std::string()>& task);

// Holds these signals back for AwaitSignal, here and in the children that follow.
void BlockSignals(std::initializer_list<int> signals);
// The first of these blocked signals to come, or 0 once the time has passed.
int AwaitSignal(std::initializer_list<int> signals, double seconds);

size_t ResidentBytes(pid_t process);

// The cores that this process may run on.
unsigned AvailableCores();

// By a clock that never goes back.
double WallSeconds();
// Of this process, or of a live one.
double CpuSeconds(pid_t process = 0);
// Of the children that this process has waited for, and theirs.
double ReapedCpuSeconds();

}  // namespace passdiff::fuzz
