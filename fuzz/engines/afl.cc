// AFL++ in persistent mode: the keeper is its fork server, and each runner serves it many inputs.
#include "fuzz/engines/afl.h"

#include <vector>

#include "fuzz/engines/afl_process.h"

namespace passdiff::fuzz {
namespace {

class Server {
 public:
  Server(Harness& harness, AflProcess& afl)
      : harness_(harness), afl_(afl), mailbox_(afl.mailbox()) {}

  [[noreturn]] void Run() {
    // afl-fuzz may be reading the mailbox, except while it waits for an answer.
    if (!mailbox_.answer_owed) Receive();
    PrepareNext();
    Answer({});
    for (;;) {
      const std::string_view input = Receive();
      if (input == mailbox_.next.get()) {
        RunPrepared(input);
        PrepareNext();
      }
      // afl-fuzz repeats an input to calibrate it, which is no new case.
      Answer(input == last_input_ ? last_counters_ : std::span<const uint8_t>());
    }
  }

 private:
  std::string_view Receive() {
    const std::string_view input = afl_.Receive();
    mailbox_.answer_owed = true;
    return input;
  }

  void Answer(std::span<const uint8_t> counters) {
    mailbox_.answer_owed = false;
    afl_.Answer(counters);
  }

  void PrepareNext() {
    entry_ = harness_.corpus()[mailbox_.imported];
    mailbox_.next.set(entry_ ? entry_->bytes
                             : harness_.Propose(mailbox_.parent.get(), mailbox_.other.get()));
  }

  void RunPrepared(std::string_view input) {
    if (entry_) {
      RestoreCounters(entry_->counters);
      ++mailbox_.imported;
    } else {
      harness_.CheckProposed();
    }
    last_input_ = input;
    last_counters_.assign(Counters().begin(), Counters().end());
  }

  Harness& harness_;
  AflProcess& afl_;
  AflMailbox& mailbox_;
  std::optional<CorpusEntry> entry_;  // What is prepared, unless that is a proposal.
  std::string last_input_;
  std::vector<uint8_t> last_counters_;
};

}  // namespace

void RunAfl(Harness& harness) {
  AflProcess afl(harness.scratch_folder(), harness.engine_seed());
  harness.CountCpuOf(afl.id());
  afl.Connect();
  while (harness.running()) {
    if (harness.ForkRunner()) Server(harness, afl).Run();
  }
}

}  // namespace passdiff::fuzz
