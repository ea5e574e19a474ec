// libFuzzer's loop runs in the keeper, and each runner carries on from a copy of it. What a runner
// finds reaches the keeper through the corpus.
#include "fuzz/engines/libfuzzer.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <utility>
#include <vector>

#include "fuzz/engines/libfuzzer_hooks.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*test)(const uint8_t*, size_t));

namespace passdiff::fuzz {
namespace {

// libFuzzer's callbacks take no context.
struct {
  Harness* harness = nullptr;
  bool in_runner = false;
  size_t imported = 0;  // Entries of the corpus.
  // What the mutator last handed out: an entry, or else a proposal.
  std::optional<CorpusEntry> entry;
  bool proposed = false;
  int hidden_stderr = -1;  // While libFuzzer prints its greeting.
} state;

int TestOneInput(const uint8_t* /*data*/, size_t /*size*/) {
  constexpr int kReject = -1;
  if (std::exchange(state.proposed, false)) return state.harness->CheckProposed() ? 0 : kReject;
  if (state.entry) RestoreCounters(state.entry->counters);
  return 0;
}

std::vector<std::string> Flags(uint32_t seed) {
  std::vector<std::string> flags = {
      "passdiff", fmt::format("-seed={}", seed | 1), fmt::format("-max_len={}", kMaxEngineBytes),
      // Never a file in the working folder for a slow case.
      "-report_slow_units=1000000",
      // The mutator makes several edits at once, and a chain would go on from its fresh cases.
      "-mutate_depth=1"};
  // The harness watches over failures, time and memory, and keeps the corpus.
  for (const char* off :
       {"handle_abrt", "handle_bus",   "handle_fpe",   "handle_ill",  "handle_int",
        "handle_segv", "handle_term",  "handle_usr1",  "handle_usr2", "handle_xfsz",
        "timeout",     "rss_limit_mb", "detect_leaks", "len_control", "reduce_inputs",
        "reload",      "use_cmp",      "use_memmem",   "print_funcs", "verbosity"}) {
    flags.push_back(fmt::format("-{}=0", off));
  }
  return flags;
}

}  // namespace

// The harness has its own seeds, since libFuzzer's repeat in each runner.
std::string_view MutateForLibFuzzer(uint32_t /*seed*/, std::string_view parent,
                                    std::string_view other) {
  if (state.hidden_stderr >= 0) dup2(std::exchange(state.hidden_stderr, -1), STDERR_FILENO);
  for (;;) {
    // Taking in a runner's thousands of entries is slow, and of no use at the end.
    if (!state.in_runner && !state.harness->running()) _exit(0);
    state.entry = state.harness->corpus()[state.imported];
    if (state.entry) {
      ++state.imported;
      return state.entry->bytes;
    }
    if (state.in_runner) {
      state.proposed = true;
      return state.harness->Propose(parent, other);
    }
    state.in_runner = state.harness->ForkRunner();
  }
}

void RunLibFuzzer(Harness& harness) {
  state.harness = &harness;
  state.hidden_stderr = dup(STDERR_FILENO);
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);

  std::vector<std::string> flags = Flags(harness.engine_seed());
  std::vector<char*> words(flags.size() + 1);
  for (size_t i = 0; i < flags.size(); ++i) words[i] = flags[i].data();
  int argc = static_cast<int>(flags.size());
  char** argv = words.data();
  LLVMFuzzerRunDriver(&argc, &argv, TestOneInput);
}

}  // namespace passdiff::fuzz
