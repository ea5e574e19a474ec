// An afl-fuzz process, and the fork server's end of its protocol.
//
// afl-fuzz starts its target itself, but only a process forked from the campaign can reach the
// campaign's memory. So the target is a relay, which hands its pipes to the keeper and exits.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "fuzz/engines/afl_mailbox.h"

namespace passdiff::fuzz {

// The command of this program that must call RelayAflPipes with its one argument.
inline constexpr std::string_view kAflRelayCommand = "afl-relay";
void RelayAflPipes(int socket);

// The path of the program. Throws InputError if there is none on PATH.
std::string FindAflFuzz();

// Throws std::runtime_error, with the end of its log, when afl-fuzz has stopped.
class AflProcess {
 public:
  AflProcess(std::string folder, uint32_t seed);
  ~AflProcess();

  // Waits until afl-fuzz has started its target.
  void Connect();
  // Waits for an input to run.
  std::string_view Receive();
  // Ends the run, with this coverage.
  void Answer(std::span<const uint8_t> counters);

  pid_t id() const { return process_; }
  AflMailbox& mailbox() const { return *mailbox_; }

 private:
  [[noreturn]] void Fail() const;

  std::string folder_;
  pid_t process_ = 0;
  pid_t relay_ = 0;
  int socket_ = -1;
  int requests_ = -1;
  int answers_ = -1;
  AflMailbox* mailbox_ = nullptr;
  uint8_t* map_ = nullptr;
  const char* input_ = nullptr;  // After its size, in 32 bits.
};

}  // namespace passdiff::fuzz
