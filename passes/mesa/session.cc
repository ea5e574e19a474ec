// The linker sends some of Mesa's calls to the __wrap_ functions here; BUILD lists them.

#include "passes/mesa/session.h"

#include <fmt/core.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "passes/mesa/arena.h"
#include "passes/mesa/shims.h"

namespace passdiff::passes::mesa {
namespace {

void* session_context = nullptr;

struct Validation {
  bool stops_at_once = false;
  const char* condition = nullptr;  // The first that failed.
};
Validation* validation = nullptr;

Status RunValidator(nir_shader* shader, bool verbose, Budget budget) {
  Validation state{.stops_at_once = !verbose};
  validation = &state;
  Status status = Guard([&] { nir_validate_shader(shader, nullptr); }, /*verbose=*/false, budget);
  validation = nullptr;
  if (!status) return status;
  // On some invalid shaders the validator crashes before it logs anything.
  status->kind = Problem::Kind::kInvalidIr;
  status->site = state.condition != nullptr ? fmt::format("nir_validate: {}", state.condition)
                                            : "nir_validate: " + status->site;
  return status;
}

// The validator prints the whole shader, with each error after its instruction.
std::string ErrorsIn(std::string_view report) {
  constexpr int kMaxErrors = 5;
  std::string errors;
  size_t at = 0;
  for (int i = 0; i < kMaxErrors; ++i) {
    at = report.find("error: ", at + 1);
    if (at == std::string_view::npos) break;
    const size_t subject_end = report.find_last_not_of(" \n", at - 1);
    const size_t subject = report.find_first_not_of(' ', report.rfind('\n', subject_end) + 1);
    errors += fmt::format("{}{}\n{}", i == 0 ? "" : "\n",
                          report.substr(subject, subject_end + 1 - subject),
                          report.substr(at, report.find('\n', at) - at));
  }
  return errors;
}

Status RunValidatorVerbosely(nir_shader* shader, Budget budget) {
  char* report = nullptr;
  size_t size = 0;
  FILE* const real_stderr = std::exchange(stderr, open_memstream(&report, &size));
  Status status = RunValidator(shader, /*verbose=*/true, budget);
  std::fclose(std::exchange(stderr, real_stderr));
  if (status) status->detail = ErrorsIn({report, size});
  std::free(report);
  return status;
}

// Returns whether there was any.
bool DropMetadata(nir_shader* shader) {
  bool had_any = false;
  nir_foreach_function_impl(impl, shader) {
    had_any = had_any || (impl->valid_metadata & nir_metadata_all) != 0;
    impl->valid_metadata = nir_metadata_none;
  }
  return had_any;
}

}  // namespace

void* StartSession() {
  if (session_context != nullptr && arena::Spilled()) {
    // What a failed pass has left may not be fit to free, and then it leaks.
    Guard([] { ralloc_free(session_context); }, /*verbose=*/false);
    Guard([] { glsl_type_singleton_decref(); }, /*verbose=*/false);
  } else if (session_context != nullptr) {
    arena::Restore();  // The type cache is empty again, so freeing it is safe.
    glsl_type_singleton_decref();
  }
  arena::Reset();
  glsl_type_singleton_init_or_ref();
  arena::Save();
  session_context = ralloc_context(nullptr);
  return session_context;
}

Status Validate(nir_shader* shader, bool verbose, Budget budget) {
  Status status = verbose ? RunValidatorVerbosely(shader, budget)
                          : RunValidator(shader, /*verbose=*/false, budget);
  if (!status) return status;
  bool had_metadata = false;
  Guard([&] { had_metadata = DropMetadata(shader); }, /*verbose=*/false, budget);
  if (had_metadata && !RunValidator(shader, /*verbose=*/false, budget)) {
    status->kind = Problem::Kind::kContract;
    status->site = "stale metadata: " + status->site;
  }
  return status;
}

void Unsupported(std::string_view what, std::string_view name) {
  FailGuard({.kind = Problem::Kind::kUnsupported,
             .site = name.empty() ? std::string(what) : fmt::format("{} {}", what, name)});
}

// The validator words each error through this, and would then spend 50 times as long on printing.
extern "C" char* __wrap_ralloc_asprintf(const void* context, const char* format, ...) {
  va_list arguments;
  if (validation != nullptr && validation->condition == nullptr &&
      std::string_view(format).starts_with("error: %s")) {
    va_start(arguments, format);
    validation->condition = va_arg(arguments, const char*);
    va_end(arguments);
    if (validation->stops_at_once) FailGuard({});
  }
  va_start(arguments, format);
  char* text = ralloc_vasprintf(context, format, arguments);
  va_end(arguments);
  return text;
}

// Mesa's cache of the environment would outlive its session. And no verdict may depend on a
// variable such as NIR_DEBUG=novalidate.
extern "C" const char* __wrap_os_get_option_cached(const char* /*name*/) { return nullptr; }

// One thread uses Mesa, so a lock that it must wait for was left held by a jump.
extern "C" int __wrap_futex_wait(uint32_t* lock, int32_t /*value*/, const timespec* /*timeout*/) {
  *lock = 0;
  return 0;
}

}  // namespace passdiff::passes::mesa
