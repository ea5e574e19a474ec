// The custom mutator that `--engine afl` loads into afl-fuzz. It is embedded in passdiff.
#include <sys/mman.h>

#include <cstdlib>

#include "fuzz/engines/afl_mailbox.h"

using passdiff::fuzz::AflMailbox;

extern "C" {

void* afl_custom_init(void* /*afl*/, unsigned /*seed*/) {
  const int file = std::atoi(std::getenv(passdiff::fuzz::kAflMailboxVariable));
  void* mailbox = mmap(nullptr, sizeof(AflMailbox), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mailbox == MAP_FAILED) std::abort();
  return mailbox;
}

// Short turns let many entries have one, also in a run of seconds.
unsigned afl_custom_fuzz_count(void* /*mailbox*/, const char* /*parent*/, size_t /*size*/) {
  return 32;
}

size_t afl_custom_fuzz(AflMailbox* mailbox, const char* parent, size_t parent_size, char** out,
                       const char* other, size_t other_size, size_t /*max_size*/) {
  mailbox->parent.set({parent, parent_size});
  mailbox->other.set({other, other_size});
  *out = mailbox->next.data;
  return mailbox->next.size;
}

void afl_custom_deinit(void* /*mailbox*/) {}

}  // extern "C"
