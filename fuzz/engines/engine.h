// The engines, and the one harness that they all drive.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/engines/corpus.h"
#include "ir/names.h"

namespace passdiff::fuzz {

enum class Engine : uint8_t { kLibFuzzer, kAfl, kRandom };
ir::NameList NamesOf(Engine);

// A job is two processes. The keeper holds the engine and never runs a pass. It forks a runner,
// which makes and checks cases until one spoils its memory, and then forks the next. So a crash
// costs a fork, and not a restart of the engine.
class Harness {
 public:
  virtual ~Harness() = default;

  // For the keeper.

  virtual bool running() const = 0;
  // True in the new runner. False in the keeper, once that runner has ended.
  virtual bool ForkRunner() = 0;
  // The CPU time of this child of the keeper counts as the job's.
  virtual void CountCpuOf(pid_t helper) = 0;
  // For the engine's own choices.
  virtual uint32_t engine_seed() const = 0;
  // The engine may create it, and must leave nothing there that is worth keeping.
  virtual std::string scratch_folder() const = 0;
  // An engine takes in each entry, whichever job found it.
  virtual const Corpus& corpus() const = 0;

  // For the runner. Any of these may end the process.

  // Generates and checks the next case of the seed's sequence.
  virtual void CheckNextInSequence() noexcept = 0;
  // Makes the next case and returns it encoded. The parents, which it need not use, may be any
  // bytes.
  virtual std::string_view Propose(std::string_view parent, std::string_view other) noexcept = 0;
  // Checks that case and leaves its coverage in the counters. One that is not worth mutating,
  // such as one that hits a bug, leaves none, and gives false.
  virtual bool CheckProposed() noexcept = 0;
};

// Throws InputError if a program that the engine needs is missing.
void RequireEngine(Engine engine);

// In a keeper: fuzzes until the harness stops running. It may end the process in place of
// returning. Throws if the engine breaks.
void RunEngine(Engine engine, Harness& harness);

}  // namespace passdiff::fuzz
