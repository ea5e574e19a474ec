#include "passes/trap.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <string_view>

#include "passes/sanitizers.h"

// Stacks leave out the frames of this namespace.
namespace passdiff::passes::trap {
namespace {

constexpr uint32_t kTickMilliseconds = 10;
constexpr int kTickSignal = SIGVTALRM;  // libFuzzer and AFL++ use SIGALRM, and profilers SIGPROF.

struct FatalSignal {
  int number;
  const char* name;
};
constexpr std::array<FatalSignal, 6> kFatalSignals = {{{SIGSEGV, "segmentation fault"},
                                                       {SIGBUS, "bus error"},
                                                       {SIGFPE, "arithmetic exception"},
                                                       {SIGILL, "illegal instruction"},
                                                       {SIGTRAP, "trap"},
                                                       {SIGABRT, "abort"}}};
std::array<struct sigaction, NSIG> previous_actions;

struct Frame {
  sigjmp_buf jump;
  Frame* outer;
  const void* stack_limit;
  int64_t milliseconds_left;
  bool verbose;
};

// What is noted before the jump, where allocating may be unsafe. The problem is made after it.
struct Caught {
  enum class Cause : uint8_t { kAssertion, kCrash, kStackOverflow, kHang, kGiven };

  Cause cause = Cause::kCrash;
  const char* what = "";
  const char* detail = "";
  const char* file = "";
  const char* function = "";
  unsigned line = 0;
  bool taints = false;
};

constinit thread_local Frame* innermost = nullptr;
constinit thread_local bool ticking = false;
constinit uint32_t budget_divisor = 1;
constinit thread_local bool leaving = false;
constinit thread_local Caught caught;
constinit thread_local Stack caught_stack{};
constinit thread_local Problem* given = nullptr;
constinit thread_local uintptr_t stack_end = 0;  // The lowest address of the thread's stack.

[[noreturn]] void Leave(const Caught& what, bool needs_stack) {
  leaving = true;
  caught = what;
  caught_stack.depth = 0;
  if (needs_stack || innermost->verbose) CaptureStack(innermost->stack_limit, caught_stack);
  siglongjmp(innermost->jump, 1);
}

void PassOn(int number, siginfo_t* info, void* context) {
  const struct sigaction& previous = previous_actions[number];
  if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(number, info, context);
    return;
  }
  sigaction(number, &previous, nullptr);
  raise(number);
}

void OnFatalSignal(int number, siginfo_t* info, void* context) {
  if (innermost == nullptr) {
    PassOn(number, info, context);
    return;
  }
  if (leaving) siglongjmp(innermost->jump, 1);  // The stack is too damaged to walk.

  constexpr uintptr_t kNear = 1 << 20;
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  const bool is_fault = number == SIGSEGV && info->si_code > 0 && info->si_code != SI_KERNEL;
  if (is_fault && address - (stack_end - kNear) < 2 * kNear) {
    Leave({.cause = Caught::Cause::kStackOverflow, .taints = true}, /*needs_stack=*/true);
  }
  // A null pointer or a division by zero is no sign of a stray write.
  const bool is_null = is_fault && address < kNear;
  CrashGuard(std::ranges::find(kFatalSignals, number, &FatalSignal::number)->name,
             is_null ? "access through a null pointer" : "", !is_null && number != SIGFPE);
}

// A short guard that a tick happens to hit is charged the whole tick, so budgets span many.
void OnTick(int /*number*/, siginfo_t* /*info*/, void* /*context*/) {
  if (innermost == nullptr || leaving) return;
  innermost->milliseconds_left -= kTickMilliseconds;
  if (innermost->milliseconds_left >= 0) return;
  // The jump may leave malloc half-way.
  Leave({.cause = Caught::Cause::kHang, .taints = true}, /*needs_stack=*/false);
}

// No signal is blocked in a handler, so a jump out of one has no mask to restore.
void Handle(int number, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(number, &action, &previous_actions[number]);
}

bool SetUpProcess() {
  for (const FatalSignal& fatal : kFatalSignals) Handle(fatal.number, OnFatalSignal);
  Handle(kTickSignal, OnTick);
  pthread_atfork(nullptr, nullptr, [] { ticking = false; });  // A child inherits no timer.
  return true;
}

void SetUpStacks() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  stack_end = reinterpret_cast<uintptr_t>(lowest);

  stack_t alternate;
  sigaltstack(nullptr, &alternate);
  if ((alternate.ss_flags & SS_DISABLE) == 0) return;  // ASan brings its own.
  alternate = {.ss_size = 1 << 18};
  alternate.ss_sp =
      mmap(nullptr, alternate.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sigaltstack(&alternate, nullptr);
}

// Unlike setitimer's, this timer ends at an exec, where its signal would be fatal.
[[gnu::noinline]] void StartTicking() {
  [[maybe_unused]] static const bool kOnce = SetUpProcess();
  if (stack_end == 0) SetUpStacks();
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kTickSignal;
  event._sigev_un._tid = gettid();
  constexpr timespec kTick = {.tv_nsec = kTickMilliseconds * 1'000'000L};
  constexpr itimerspec kPeriodic = {kTick, kTick};
  timer_t timer = nullptr;
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0 ||
      timer_settime(timer, 0, &kPeriodic, nullptr) != 0) {
    std::perror("passdiff: cannot start the timer that catches hangs");
  }
  ticking = true;
}

// `foo` out of `static int *ns::(anonymous namespace)::foo(int)`.
std::string_view BareName(std::string_view signature) {
  size_t open = signature.find('(');
  while (open != std::string_view::npos && signature.substr(open).starts_with("(anonymous")) {
    open = signature.find('(', open + 1);
  }
  signature = signature.substr(0, open);
  return signature.substr(signature.find_last_of(" *&:") + 1);
}

std::string_view InnermostFunction() {
  for (void* address : caught_stack.span()) {
    if (const std::string& name = FunctionAt(address); !name.empty()) return name;
  }
  return "unknown function";
}

// Where the stack runs out is chance, so this is the first by name of the functions that recur.
std::string_view RecursingFunction() {
  std::string_view least;
  for (void* address : caught_stack.span()) {
    const std::string& name = FunctionAt(address);
    if (name.empty() || std::ranges::count(caught_stack.span(), address) < 2) continue;
    if (least.empty() || name < least) least = name;
  }
  return least.empty() ? InnermostFunction() : least;
}

Problem MakeProblem(bool verbose) {
  Problem problem{.detail = caught.detail, .taints = caught.taints};
  switch (caught.cause) {
    case Caught::Cause::kAssertion: {
      const std::string_view file = caught.file;
      problem.site = fmt::format("{}: {}: assertion '{}' failed", file.substr(file.rfind('/') + 1),
                                 BareName(caught.function), caught.what);
      if (verbose) problem.detail = fmt::format("{}:{}", file, caught.line);
      break;
    }
    case Caught::Cause::kCrash:
      problem.site = fmt::format("{}: {}", InnermostFunction(), caught.what);
      break;
    case Caught::Cause::kStackOverflow:
      problem.site = fmt::format("{}: stack overflow", RecursingFunction());
      break;
    case Caught::Cause::kHang:
      problem.kind = Problem::Kind::kHang;
      problem.site = "does not finish";
      break;
    case Caught::Cause::kGiven:
      problem = std::move(*given);
      delete given;
      break;
  }
  if (verbose) problem.stack.assign(caught_stack.span().begin(), caught_stack.span().end());
  return problem;
}

// Returns whether the body finished.
[[gnu::noinline]] bool RunBody(void (*body)(const void*), const void* context, Frame& frame) {
  frame.stack_limit = __builtin_frame_address(0);
  if (sigsetjmp(frame.jump, 0) != 0) return false;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  innermost = &frame;
  try {
    body(context);
    return true;
  } catch (const std::exception& error) {
    given = new Problem{.site = "uncaught exception", .detail = error.what()};
  } catch (...) {
    given = new Problem{.site = "uncaught exception"};
  }
  caught = {.cause = Caught::Cause::kGiven};
  caught_stack.depth = 0;
  return false;
}

template <typename Function>
Function* FromLibc(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" void __assert_fail(const char* assertion, const char* file, unsigned line,
                              const char* function) noexcept {
  if (innermost == nullptr) {
    FromLibc<decltype(__assert_fail)>("__assert_fail")(assertion, file, line, function);
  }
  Leave({Caught::Cause::kAssertion, assertion, "", file, function, line}, /*needs_stack=*/false);
}

extern "C" void abort() noexcept {
  if (innermost == nullptr) FromLibc<void()>("abort")();
  CrashGuard("abort", "", /*taints=*/false);
}

}  // namespace passdiff::passes::trap

namespace passdiff::passes {

Budget BudgetFor(const ir::Shader& shader) {
  // Lowering a copy or an initializer makes instructions for each scalar.
  uint64_t size = 0;
  for (const ir::Function& function : shader.functions) size += function.body.size();
  for (const ir::Variable& variable : shader.variables) {
    size += shader.types[variable.type].scalar_count / 4;
  }
  constexpr uint64_t kHour = 3'600'000;
  return {static_cast<uint32_t>(std::min((1000 + size) * (kSanitized ? 4 : 1), kHour)) /
          trap::budget_divisor};
}

void ShortenBudgets(bool shorten) { trap::budget_divisor = shorten ? 25 : 1; }

Status GuardCall(void (*body)(const void*), const void* context, bool verbose, Budget budget) {
  if (!trap::ticking) trap::StartTicking();
  trap::Frame frame;
  frame.outer = trap::innermost;
  frame.milliseconds_left = budget.milliseconds;
  frame.verbose = verbose;
  EnterSanitizedGuard();
  const bool finished = trap::RunBody(body, context, frame);
  trap::innermost = frame.outer;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  trap::leaving = false;
  LeaveSanitizedGuard();
  if (finished) return std::nullopt;
  return trap::MakeProblem(verbose);
}

void FailGuard(Problem problem) {
  trap::given = new Problem(std::move(problem));
  trap::Leave({.cause = trap::Caught::Cause::kGiven}, /*needs_stack=*/false);
}

void CrashGuard(const char* what, const char* detail, bool taints) {
  trap::Leave({.what = what, .detail = detail, .taints = taints}, /*needs_stack=*/true);
}

bool InGuard() { return trap::innermost != nullptr; }

}  // namespace passdiff::passes
