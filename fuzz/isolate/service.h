// A function that runs in another process, so that nothing it does can harm the caller.
//
// A service is two processes. The keeper runs nothing but a loop that forks a server, which answers
// requests until it is spent or dies. So every new server starts from the same clean memory.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace passdiff::fuzz {

// The keeper has ended, or what it sends is not the protocol.
class ServiceLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One process at a time may call a service: its maker, or one forked from that later.
class Service {
 public:
  enum class Server : uint8_t { kSound, kSpent };
  using Handler = std::function<Server(std::string_view request, std::string& reply)>;

  // Forks this process, which must have one thread.
  explicit Service(const Handler& handler);
  // Starts `program command`, which must call Serve. Throws ServiceLost.
  Service(const std::string& program, const std::string& command);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  // The reply, which is valid until the next call; nothing if the server died on the request. What
  // the handler throws is thrown here, as ir::InputError or else std::runtime_error.
  std::optional<std::string_view> Call(std::string_view request);
  // The next request goes to a new server.
  void Renew();

  // What its processes had taken by the last reply.
  double cpu_seconds() const { return cpu_seconds_; }

  // Is the keeper, on standard input and output, until the input ends.
  static void Serve(const Handler& handler);

 private:
  // Forks, and returns the other end of the socket in the child and nothing in the parent.
  std::optional<int> Fork();
  void AwaitGreeting();
  void Stop();

  int socket_ = -1;
  pid_t keeper_ = -1;
  uint32_t calls_ = 0;
  double cpu_seconds_ = 0;
  std::string reply_;
};

// The CPU time of this process and of the children that it has waited for.
double ProcessCpuSeconds();

}  // namespace passdiff::fuzz
