// Turns a campaign's failures into findings, one for each root cause.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/oracle/result.h"
#include "fuzz/triage/finding.h"
#include "ir/case.h"

namespace passdiff::fuzz {

struct TriageOptions {
  std::string baseline;                    // Another build of passdiff, or empty.
  std::vector<std::string> known_folders;  // Besides the entries that are built in.
  unsigned workers = 1;
};

// What became of one failure.
struct Examination {
  // The finding that it belongs to. Empty if it was put aside, for want of time, as most likely
  // one more of the failures seen so far.
  std::string id;
  // Only the first time that any worker meets this id.
  std::optional<Finding> finding;
};

// Over all workers.
struct TriageCounts {
  uint64_t failures = 0;
  uint64_t put_aside = 0;
  uint64_t reduced = 0;
  double cpu_seconds = 0;  // All that triage has taken.
  // The part of that in triage's own processes and the baseline, which no worker's clock shows.
  double outside_cpu_seconds = 0;
};

// Make it before forking the workers, in a process that has run no pass and has one thread. What it
// has learnt outlives a worker. It keeps child processes until it is destroyed, so the owner must
// wait for its own children by their ids. Workers leave by _exit.
class Triage {
 public:
  // Throws InputError for a folder or an entry that cannot be read, or a baseline that is no
  // passdiff.
  explicit Triage(const TriageOptions& options);
  ~Triage();

  // Takes a case whose verdict is kFailed, also if it taints the worker. `worker` counts from 0,
  // and a replacement takes the number of the worker that it replaces. A first sighting takes as
  // long as a reduction, which is no hang. Throws InputError if the baseline is lost.
  Examination Examine(unsigned worker, const ir::Case& test_case, const Result& result);

  // Makes each reduction, now and later, settle for its best result so far. Any process may call
  // it, also from a signal handler.
  void Hurry();

  TriageCounts counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace passdiff::fuzz
