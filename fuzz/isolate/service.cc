#include "fuzz/isolate/service.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "fuzz/process/child.h"
#include "ir/input_error.h"
#include "ir/limits.h"

namespace passdiff::fuzz {
namespace {

// The last letter is the version of the frames and of all that they carry.
constexpr uint32_t kMagic = 'p' | 'd' << 8 | 's' << 16 | '1' << 24;
// Enough for a launcher that has to start Bazel.
constexpr int kGreetingSeconds = 20;
constexpr int kTicksPerSecond = 10;
constexpr double kPartingSeconds = 0.5;

struct Header {
  enum class Kind : uint32_t { kMessage, kRenew, kGreeting, kInputError, kError, kDied };

  uint32_t magic = kMagic;
  Kind kind = Kind::kMessage;
  uint64_t size = 0;
  uint64_t serial = 0;  // Pairs a reply with its request, in case a caller was killed in between.
  double cpu_seconds = 0;
};

// How a server leaves. Any other status is a death.
constexpr int kExitAtEnd = 90;
constexpr int kExitSpent = 91;

bool ReadAll(int fd, void* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = read(fd, static_cast<char*>(data) + done, size - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

bool Receive(int fd, Header& header, std::string& body) {
  if (!ReadAll(fd, &header, sizeof header)) return false;
  if (header.magic != kMagic || header.size > 4 * ir::kMaxFileBytes) return false;
  body.resize(header.size);
  return ReadAll(fd, body.data(), body.size());
}

// The caller's end is a socket, which can be written without risking SIGPIPE. The server's may be a
// pipe, if the program is wrapped in another.
enum class End : uint8_t { kCaller, kServer };

bool Send(End end, int fd, Header header, std::string_view body = {}) {
  header.size = body.size();
  std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
  frame += body;
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t count = end == End::kCaller ? send(fd, rest.data(), rest.size(), MSG_NOSIGNAL)
                                              : write(fd, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) rest.remove_prefix(count);
  }
  return true;
}

// Waits a tick at most. The end of the input counts.
bool IsReadable(int fd) {
  pollfd wanted = {.fd = fd, .events = POLLIN};
  return poll(&wanted, 1, 1000 / kTicksPerSecond) > 0;
}

// The caller may hold these signals back, to act on them later.
bool IsInterrupted() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1;
}

int RunServer(int in, int out, const Service::Handler& handler, double earlier_cpu_seconds) {
  Header header;
  std::string request;
  std::string reply;
  bool used = false;
  while (Receive(in, header, request)) {
    if (header.kind == Header::Kind::kRenew) {
      if (used) return kExitSpent;
      continue;
    }
    used = true;
    Service::Server server = Service::Server::kSound;
    try {
      server = handler(request, reply);
    } catch (const ir::InputError& error) {
      header.kind = Header::Kind::kInputError;
      reply = error.what();
    } catch (const std::exception& error) {
      header.kind = Header::Kind::kError;
      reply = error.what();
    }
    header.cpu_seconds = earlier_cpu_seconds + ProcessCpuSeconds();
    if (!Send(End::kServer, out, header, reply)) break;
    if (server == Service::Server::kSpent) return kExitSpent;
  }
  return kExitAtEnd;
}

void RunKeeper(int in, int out, const Service::Handler& handler) noexcept {
  for (;;) {
    const double cpu_seconds = ProcessCpuSeconds();
    const pid_t server = ForkBound();
    if (server == 0) _exit(RunServer(in, out, handler, cpu_seconds));
    const int status = Reap(server);
    if (status == W_EXITCODE(kExitAtEnd, 0)) return;
    if (status == W_EXITCODE(kExitSpent, 0)) continue;
    const Header death = {.kind = Header::Kind::kDied, .cpu_seconds = ProcessCpuSeconds()};
    if (!Send(End::kServer, out, death)) return;
  }
}

}  // namespace

double ProcessCpuSeconds() { return CpuSeconds() + ReapedCpuSeconds(); }

std::optional<int> Service::Fork() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket pair");
  }
  keeper_ = ForkBound();
  if (keeper_ != 0) {
    socket_ = ends[0];
    close(ends[1]);
    return std::nullopt;
  }
  close(ends[0]);
  // These go to a whole process group, and the caller decides what they mean.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  return ends[1];
}

Service::Service(const Handler& handler) {
  if (const std::optional<int> end = Fork()) {
    RunKeeper(*end, *end, handler);
    _exit(0);
  }
}

Service::Service(const std::string& program, const std::string& command) {
  if (const std::optional<int> end = Fork()) {
    dup2(*end, STDIN_FILENO);
    dup2(*end, STDOUT_FILENO);
    execlp(program.c_str(), program.c_str(), command.c_str(), nullptr);
    Send(End::kServer, STDOUT_FILENO, {.kind = Header::Kind::kError}, std::strerror(errno));
    _exit(1);
  }
  try {
    AwaitGreeting();
  } catch (const ServiceLost&) {
    kill(keeper_, SIGKILL);
    Stop();
    throw;
  }
}

void Service::AwaitGreeting() {
  for (int tick = 1; !IsReadable(socket_); ++tick) {
    if (tick >= kTicksPerSecond && IsInterrupted()) {
      throw ServiceLost("interrupted while waiting for it to answer");
    }
    if (tick == kGreetingSeconds * kTicksPerSecond) {
      throw ServiceLost(fmt::format("it did not answer within {} seconds", kGreetingSeconds));
    }
  }
  // A greeting comes in one piece.
  const timeval patience = {.tv_sec = 1};
  const timeval forever = {};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  Header header;
  if (!Receive(socket_, header, reply_)) {
    throw ServiceLost("it is not passdiff, or is a version with another protocol");
  }
  if (header.kind != Header::Kind::kGreeting) throw ServiceLost(reply_);
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &forever, sizeof forever);
}

Service::~Service() { Stop(); }

// NOLINTNEXTLINE(readability-make-member-function-const): it ends the process.
void Service::Stop() {
  // Unlike closing, this ends the input although forked processes hold copies of the socket.
  shutdown(socket_, SHUT_RDWR);
  close(socket_);
  // A keeper that ends by itself has waited for its server, whose CPU time then counts as ours.
  const double deadline = WallSeconds() + kPartingSeconds;
  while (waitpid(keeper_, nullptr, WNOHANG) == 0) {
    if (WallSeconds() > deadline) kill(keeper_, SIGKILL);
    usleep(100);
  }
}

std::optional<std::string_view> Service::Call(std::string_view request) {
  const uint64_t serial = uint64_t{static_cast<uint32_t>(getpid())} << 32 | ++calls_;
  bool alive = Send(End::kCaller, socket_, {.serial = serial}, request);
  Header header;
  while (alive && header.serial != serial && header.kind != Header::Kind::kDied) {
    alive = Receive(socket_, header, reply_);
  }
  if (!alive) throw ServiceLost("its process has ended");
  cpu_seconds_ = header.cpu_seconds;
  if (header.kind == Header::Kind::kDied) return std::nullopt;
  if (header.kind == Header::Kind::kInputError) throw ir::InputError(reply_);
  if (header.kind == Header::Kind::kError) throw std::runtime_error(reply_);
  return reply_;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it replaces the process.
void Service::Renew() { Send(End::kCaller, socket_, {.kind = Header::Kind::kRenew}); }

void Service::Serve(const Handler& handler) {
  // Whatever the handler prints must stay out of the replies.
  const int out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (Send(End::kServer, out, {.kind = Header::Kind::kGreeting})) {
    RunKeeper(STDIN_FILENO, out, handler);
  }
  close(out);
}

}  // namespace passdiff::fuzz
