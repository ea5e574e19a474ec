#include "fuzz/engines/engine.h"

#include "fuzz/engines/afl.h"
#include "fuzz/engines/afl_process.h"
#include "fuzz/engines/libfuzzer.h"

namespace passdiff::fuzz {
namespace {

void RunRandom(Harness& harness) {
  while (harness.running()) {
    if (!harness.ForkRunner()) continue;
    for (;;) harness.CheckNextInSequence();
  }
}

}  // namespace

ir::NameList NamesOf(Engine) {
  static constexpr std::string_view kNames[] = {"libfuzzer", "afl", "random"};
  return kNames;
}

void RequireEngine(Engine engine) {
  if (engine == Engine::kAfl) FindAflFuzz();
}

void RunEngine(Engine engine, Harness& harness) {
  switch (engine) {
    case Engine::kLibFuzzer:
      return RunLibFuzzer(harness);
    case Engine::kAfl:
      return RunAfl(harness);
    case Engine::kRandom:
      return RunRandom(harness);
  }
}

}  // namespace passdiff::fuzz
