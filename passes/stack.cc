#include "passes/stack.h"

#include <absl/debugging/symbolize.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <string_view>
#include <unordered_map>

namespace passdiff::passes {
namespace {

struct Capture {
  uintptr_t limit;
  Stack* stack;
};

_Unwind_Reason_Code AddFrame(_Unwind_Context* context, void* argument) {
  const auto [limit, stack] = *static_cast<Capture*>(argument);
  // A signal handler's frames are on another stack, which may lie on either side of the limit.
  constexpr uintptr_t kLargestFrame = 1 << 14;
  if (_Unwind_GetCFA(context) - limit < kLargestFrame) return _URC_END_OF_STACK;
  int interrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  // An interrupted frame has the address of the instruction itself, and not of the one after it.
  stack->frames[stack->depth++] = reinterpret_cast<void*>(address + (interrupted != 0 ? 1 : 0));
  return stack->depth < stack->frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct Place {
  std::string_view library;  // Empty for the program itself.
  uintptr_t offset = 0;      // Of the call instruction, as the library's file has it.
};

Place PlaceOf(void* address) {
  Dl_info info;
  link_map* module = nullptr;
  if (dladdr1(address, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) {
    return {.library = "?"};
  }
  return {module->l_name, reinterpret_cast<uintptr_t>(address) - module->l_addr - 1};
}

std::string LookUpFunction(void* address) {
  const std::string_view library = PlaceOf(address).library;
  for (const std::string_view runtime : {"/libc.so", "/libm.so", "/libstdc++.so", "/libgcc_s.so"}) {
    if (library.find(runtime) != std::string_view::npos) return {};
  }
  std::array<char, 512> symbol;
  if (!absl::Symbolize(static_cast<char*>(address) - 1, symbol.data(), symbol.size())) return {};
  std::string_view name = symbol.data();
  for (const std::string_view prefix :
       {"_", "std::", "abort", "passdiff_", "passdiff::passes::CaptureStack",
        "passdiff::passes::CrashGuard", "passdiff::passes::FailGuard", "passdiff::passes::trap::",
        "passdiff::passes::spirv::pool::", "operator new", "operator delete"}) {
    if (name.starts_with(prefix)) return {};
  }
  if (name.ends_with("()")) name.remove_suffix(2);
  return std::string(name);
}

std::string ReadOutput(const std::string& command) {
  std::string output;
  FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) return output;
  std::array<char, 4096> chunk;
  while (const size_t size = std::fread(chunk.data(), 1, chunk.size(), pipe)) {
    output.append(chunk.data(), size);
  }
  pclose(pipe);
  return output;
}

// Removes the text up to and including the next `separator`, and returns what stood before it.
std::string_view TakeUntil(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
  return taken;
}

}  // namespace

void CaptureStack(const void* limit, Stack& stack) {
  stack.depth = 0;
  Capture capture{reinterpret_cast<uintptr_t>(limit), &stack};
  _Unwind_Backtrace(AddFrame, &capture);
}

const std::string& FunctionAt(void* address) {
  thread_local std::unordered_map<void*, std::string> names;
  const auto [entry, is_new] = names.try_emplace(address);
  if (is_new) entry->second = LookUpFunction(address);
  return entry->second;
}

std::string Symbolize(std::span<void* const> stack) {
  while (!stack.empty() && FunctionAt(stack.front()).empty()) stack = stack.subspan(1);
  if (stack.empty()) return {};
  // The command holds only numbers, so nothing in it needs quoting.
  std::string command = fmt::format("llvm-symbolizer-19 --obj=/proc/{}/exe", getpid());
  for (void* address : stack) {
    const Place place = PlaceOf(address);
    command += fmt::format(" {:#x}", place.library.empty() ? place.offset : 0);
  }
  const std::string output = ReadOutput(command + " </dev/null 2>/dev/null");

  // Each address gets a paragraph: a function and a place for every inlined call there.
  std::string text;
  std::string_view rest = output;
  unsigned number = 0;
  for (void* address : stack) {
    std::string_view paragraph = TakeUntil(rest, "\n\n");
    const Place place = PlaceOf(address);
    if (paragraph.empty() || !place.library.empty()) {
      const std::string& function = FunctionAt(address);
      text += fmt::format("#{} {}\n", number++, function.empty() ? place.library : function);
      continue;
    }
    while (!paragraph.empty()) {
      const std::string_view function = TakeUntil(paragraph, "\n");
      std::string_view line = TakeUntil(paragraph, "\n");
      if (line.starts_with("./")) line.remove_prefix(2);
      text += fmt::format("#{} {} {}\n", number++, function, line.substr(0, line.rfind(':')));
    }
  }
  return text;
}

}  // namespace passdiff::passes
