// A plain fuzz target. It goes on past known bugs, and aborts at a new one.
#include <fmt/core.h>

#include <cstdlib>
#include <cstring>

#include "fuzz/engines/coverage.h"
#include "fuzz/engines/libfuzzer_hooks.h"
#include "fuzz/engines/standalone.h"
#include "fuzz/oracle/oracle.h"
#include "fuzz/triage/triage.h"

// AFL++'s map, if its runtime is linked.
[[gnu::weak]] extern uint8_t* afl_map asm("__afl_area_ptr");
[[gnu::weak]] extern uint32_t afl_map_size asm("__afl_map_size");

namespace passdiff::fuzz {
namespace {

Triage* triage = nullptr;

// ClusterFuzz takes this line for the crash state, and compares a state that has `FuzzerHash=`
// exactly. It would otherwise group by the stack, which is the same for every miscompile.
[[noreturn]] void Abort(std::string_view signature) {
  fmt::print(stderr, "ASSERTION FAILED: FuzzerHash={}\n", signature);
  std::abort();
}

void Examine(const ir::Case& test_case, const Result& result) {
  const Examination examination = triage->Examine(0, test_case, result);
  if (examination.finding && examination.finding->status == FindingStatus::kNew) {
    fmt::print(stderr, "{}", Render(examination.finding->explanation, "FILE"));
    Abort(examination.id);
  }
  // No later verdict of this process could be trusted.
  if (result.taints) Abort(examination.id.empty() ? result.failure->site : examination.id);
}

bool TestOneInput(std::string_view bytes) {
  static Oracle oracle;
  Breeder& breeder = StandaloneBreeder();
  if (!breeder.Adopt(bytes)) return false;
  const ir::Case& test_case = breeder.test_case();
  ClearCounters();
  const Result& result =
      oracle.Check(test_case, {.fuel = FuelForBred(test_case.shader.CountInstructions())});
  if (result.verdict == Verdict::kHarnessFault) Abort("harness fault: " + result.reason);
  if (result.failure) Examine(test_case, result);
  return result.verdict == Verdict::kOk;
}

}  // namespace

std::string_view MutateForLibFuzzer(uint32_t seed, std::string_view parent,
                                    std::string_view other) {
  return StandaloneBreeder().Breed(seed, parent, other);
}

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  StandaloneBreeder();
  triage = new Triage({});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const bool is_sound = TestOneInput(AsBytes(data, size));
  if (!is_sound) ClearCounters();
  if (&afl_map != nullptr) {
    // The first byte is the runtime's own.
    std::memcpy(afl_map + 1, Counters().data(),
                std::min<size_t>(Counters().size(), afl_map_size - 1));
  }
  return is_sound ? 0 : -1;
}

}  // namespace passdiff::fuzz
