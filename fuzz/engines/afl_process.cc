#include "fuzz/engines/afl_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "fuzz/engines/coverage.h"
#include "fuzz/process/child.h"
#include "fuzz/process/message.h"
#include "ir/bits.h"
#include "ir/case_file.h"
#include "ir/input_error.h"

namespace passdiff::fuzz {
namespace {

constexpr unsigned char kBridge[] = {
#include "fuzz/engines/afl_bridge.inc"
};

// From the fork server's protocol: the target's two pipes, and the options in its greeting.
constexpr std::array<int, 2> kPipes = {198, 199};
constexpr uint32_t kHasOptions = 0x80000001;
constexpr uint32_t kInputInSharedMemory = 0x01000000;

// What the relay sends, along with the pipes.
struct Handover {
  pid_t relay = 0;
  int map_id = 0;
  int input_id = 0;
};

struct HandoverMessage {
  Handover handover;
  iovec data{&handover, sizeof(handover)};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(kPipes))] = {};
  msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof(control)};
};

// One byte more than the counters is always set, since afl-fuzz refuses a run with no coverage.
size_t MapSize() { return ir::AlignUp(Counters().size() + 1, 64); }

// A file that afl-fuzz inherits, and that leaves nothing behind.
int MemoryFile(std::string_view contents, size_t size) {
  const int file = memfd_create("passdiff", 0);
  if (ftruncate(file, static_cast<off_t>(size)) != 0 ||
      write(file, contents.data(), contents.size()) != std::ssize(contents)) {
    throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  }
  return file;
}

// The segment goes once nobody has it attached, however afl-fuzz ends.
void* Attach(int id) {
  void* memory = shmat(id, nullptr, 0);
  if (reinterpret_cast<intptr_t>(memory) == -1) {
    throw std::system_error(errno, std::generic_category(), "cannot attach afl-fuzz's memory");
  }
  shmctl(id, IPC_RMID, nullptr);
  return memory;
}

void SetAflEnvironment(int bridge, int mailbox) {
  for (const char* on : {"AFL_CUSTOM_MUTATOR_ONLY", "AFL_DISABLE_TRIM", "AFL_FAST_CAL",
                         "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "AFL_NO_AFFINITY", "AFL_NO_UI",
                         "AFL_SKIP_BIN_CHECK", "AFL_SKIP_CPUFREQ"}) {
    setenv(on, "1", 1);
  }
  // afl-fuzz would judge these as its target's, and they do not reach the runner through it.
  for (const char* name : {"ASAN_OPTIONS", "LSAN_OPTIONS", "MSAN_OPTIONS"}) unsetenv(name);
  setenv("AFL_MAP_SIZE", std::to_string(MapSize()).c_str(), 1);
  setenv("AFL_CUSTOM_MUTATOR_LIBRARY", fmt::format("/proc/self/fd/{}", bridge).c_str(), 1);
  setenv(kAflMailboxVariable, std::to_string(mailbox).c_str(), 1);
}

}  // namespace

void RelayAflPipes(int socket) {
  const char* map_id = std::getenv("__AFL_SHM_ID");
  const char* input_id = std::getenv("__AFL_SHM_FUZZ_ID");
  if (map_id == nullptr || input_id == nullptr) throw ir::InputError("only afl-fuzz calls this");
  HandoverMessage message{{getpid(), std::atoi(map_id), std::atoi(input_id)}};
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  *rights = {CMSG_LEN(sizeof(kPipes)), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), kPipes.data(), sizeof(kPipes));
  if (sendmsg(socket, &message.header, 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot hand over afl-fuzz's pipes");
  }
}

std::string FindAflFuzz() {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((folder += "/afl-fuzz").c_str(), X_OK) == 0) return folder;
  }
  throw ir::InputError("--engine afl needs afl-fuzz on PATH; Debian has it in the package afl++");
}

AflProcess::AflProcess(std::string folder, uint32_t seed) : folder_(std::move(folder)) {
  std::filesystem::remove_all(folder_);
  std::filesystem::create_directories(folder_ + "/in");
  ir::WriteFileAtomically(folder_ + "/in/start", "no case", ir::Flush::kNo);

  const int bridge = MemoryFile(AsField(kBridge), sizeof(kBridge));
  const int mailbox = MemoryFile({}, sizeof(AflMailbox));
  void* memory = mmap(nullptr, sizeof(AflMailbox), PROT_READ | PROT_WRITE, MAP_SHARED, mailbox, 0);
  std::array<int, 2> sockets{};
  if (memory == MAP_FAILED || socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to afl-fuzz");
  }
  mailbox_ = static_cast<AflMailbox*>(memory);
  socket_ = sockets[0];

  const std::string program = FindAflFuzz();
  const std::string self = fmt::format("/proc/{}/exe", getpid());
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // The relay comes to this process when afl-fuzz ends.
  process_ = ForkBound();
  if (process_ == 0) {
    const int log = open((folder_ + "/log").c_str(), O_WRONLY | O_CREAT, 0666);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    SetAflEnvironment(bridge, mailbox);
    // The harness watches for hangs, so the timeout is an hour.
    execl(program.c_str(), "afl-fuzz", "-i", (folder_ + "/in").c_str(), "-o",
          (folder_ + "/out").c_str(), "-s", std::to_string(seed).c_str(), "-t", "3600000", "--",
          self.c_str(), std::string(kAflRelayCommand).c_str(), std::to_string(sockets[1]).c_str(),
          nullptr);
    _exit(1);
  }
  close(sockets[1]);
}

AflProcess::~AflProcess() {
  kill(process_, SIGKILL);
  Reap(process_);
  if (relay_ != 0) Reap(relay_);
}

void AflProcess::Connect() {
  HandoverMessage message;
  if (TEMP_FAILURE_RETRY(recvmsg(socket_, &message.header, MSG_CMSG_CLOEXEC)) <= 0) Fail();
  const cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  if (rights == nullptr) Fail();
  std::array<int, 2> pipes{};
  std::memcpy(pipes.data(), CMSG_DATA(rights), sizeof(pipes));
  requests_ = pipes[0];
  answers_ = pipes[1];
  relay_ = message.handover.relay;
  map_ = static_cast<uint8_t*>(Attach(message.handover.map_id));
  input_ = static_cast<const char*>(Attach(message.handover.input_id));

  const uint32_t greeting = kHasOptions | kInputInSharedMemory;
  if (write(answers_, &greeting, sizeof(greeting)) != sizeof(greeting)) Fail();
  Receive();  // Its consent to the options.
}

std::string_view AflProcess::Receive() {
  uint32_t request = 0;
  if (TEMP_FAILURE_RETRY(read(requests_, &request, sizeof(request))) != sizeof(request)) Fail();
  return {input_ + sizeof(uint32_t), FromField<uint32_t>({input_, sizeof(uint32_t)})};
}

void AflProcess::Answer(std::span<const uint8_t> counters) {
  std::ranges::copy(counters, map_);
  map_[Counters().size()] = 1;
  // The process that ran the input, which afl-fuzz may kill, and its wait status.
  const std::array<int32_t, 2> answer = {relay_, 0};
  if (write(answers_, answer.data(), sizeof(answer)) != sizeof(answer)) Fail();
}

void AflProcess::Fail() const {
  constexpr size_t kTail = 1000;
  const std::string log = ir::ReadFile(folder_ + "/log");
  throw std::runtime_error("afl-fuzz has stopped. Its log ends:\n" +
                           log.substr(log.size() - std::min(log.size(), kTail)));
}

}  // namespace passdiff::fuzz
