// ASan can print one report in a process, and takes a tenth of a second over it. So the linker
// sends the calls that start a report here (see BUILD), and inside a guard they jump out before the
// bad access is made. Only what ASan finds in libc's functions gets its own report, and taints.

#include "passes/sanitizers.h"

#if __has_feature(address_sanitizer)

#include <fmt/core.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

#include <array>
#include <cstdint>
#include <string>

#include "passes/trap.h"

extern "C" void __ubsan_get_current_report_data(const char** kind, const char** message,
                                                const char** file, unsigned* line, unsigned* column,
                                                char** address);

namespace passdiff::passes::trap {
namespace {

// The report that is under way.
std::string what;
std::string detail;

[[clang::no_sanitize("address", "undefined")]] uint8_t ShadowOf(const void* address) {
  size_t scale = 0;
  size_t offset = 0;
  __asan_get_shadow_mapping(&scale, &offset);
  const auto* shadow =
      reinterpret_cast<uint8_t*>((reinterpret_cast<uintptr_t>(address) >> scale) + offset);
  // A low value marks the last bytes of an object, and the next one says what follows it.
  return shadow[0] < 0x80 ? shadow[1] : shadow[0];
}

const char* KindOfAccess(const void* address) {
  switch (ShadowOf(address)) {
    case 0xfa:
      return "heap-buffer-overflow";
    case 0xfd:
      return "heap-use-after-free";
    case 0xf9:
      return "global-buffer-overflow";
    case 0xf5:
    case 0xf8:
      return "stack-use-after-scope";
    default:
      return "stack-buffer-overflow";
  }
}

void CheckAccess(const void* start, size_t size, const char* access) {
  if (!InGuard()) return;
  void* address = __asan_region_is_poisoned(const_cast<void*>(start), size);
  if (address == nullptr) return;
  std::array<char, 64> name{};
  void* object = nullptr;
  size_t object_size = 0;
  const char* region =
      __asan_locate_address(address, name.data(), name.size(), &object, &object_size);
  what = fmt::format("AddressSanitizer: {}", KindOfAccess(address));
  detail = fmt::format("{} of {} bytes at offset {} of a {} object of {} bytes {}", access, size,
                       static_cast<const char*>(start) - static_cast<char*>(object), region,
                       object_size, name.data());
  CrashGuard(what.c_str(), detail.c_str(), /*taints=*/false);
}

void OnAddressReport(const char* report) {
  if (!InGuard()) return;
  what = fmt::format("AddressSanitizer: {}", __asan_get_report_description());
  detail = report;
  CrashGuard(what.c_str(), detail.c_str(), /*taints=*/true);
}

void OnDeath() {
  if (InGuard()) CrashGuard(what.c_str(), detail.c_str(), /*taints=*/false);
}

}  // namespace

// UBSan holds its lock here, and has released it by the time that it ends the process.
extern "C" void __ubsan_on_report() {
  if (!InGuard()) return;
  const char* kind = nullptr;
  const char* message = nullptr;
  const char* file = nullptr;
  unsigned line = 0;
  unsigned column = 0;
  char* address = nullptr;
  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  what = fmt::format("UndefinedBehaviorSanitizer: {}", kind);
  detail = fmt::format("{}:{}: {}", file, line, message);
  __sanitizer_set_death_callback(OnDeath);
}

// The engines know a failure outside a guard by its signal.
extern "C" const char* __asan_default_options() { return "abort_on_error=1"; }
extern "C" const char* __ubsan_default_options() { return "abort_on_error=1"; }

// The real function is called last, so that a report outside a guard starts at the access.
#define PASSDIFF_WRAP_REPORT(access, size)                                 \
  extern "C" void __real___asan_report_##access##size(void* start);        \
  extern "C" void __wrap___asan_report_##access##size(void* start) {       \
    CheckAccess(start, size, #access);                                     \
    [[clang::musttail]] return __real___asan_report_##access##size(start); \
  }
PASSDIFF_WRAP_REPORT(load, 1)
PASSDIFF_WRAP_REPORT(load, 2)
PASSDIFF_WRAP_REPORT(load, 4)
PASSDIFF_WRAP_REPORT(load, 8)
PASSDIFF_WRAP_REPORT(load, 16)
PASSDIFF_WRAP_REPORT(store, 1)
PASSDIFF_WRAP_REPORT(store, 2)
PASSDIFF_WRAP_REPORT(store, 4)
PASSDIFF_WRAP_REPORT(store, 8)
PASSDIFF_WRAP_REPORT(store, 16)

extern "C" void* __real___asan_memcpy(void* to, const void* from, size_t size);
extern "C" void* __wrap___asan_memcpy(void* to, const void* from, size_t size) {
  CheckAccess(from, size, "load");
  CheckAccess(to, size, "store");
  [[clang::musttail]] return __real___asan_memcpy(to, from, size);
}

extern "C" void* __real___asan_memset(void* to, int value, size_t size);
extern "C" void* __wrap___asan_memset(void* to, int value, size_t size) {
  CheckAccess(to, size, "store");
  [[clang::musttail]] return __real___asan_memset(to, value, size);
}

}  // namespace passdiff::passes::trap

namespace passdiff::passes {

void EnterSanitizedGuard() {
  __asan_set_error_report_callback(trap::OnAddressReport);
  __lsan_disable();
}

void LeaveSanitizedGuard() { __lsan_enable(); }

}  // namespace passdiff::passes

#endif
