// Fuzzes one of passdiff's own parsers: parser_fuzzer text|binary|json [LIBFUZZER ARGUMENTS].
// Each must refuse its input with an InputError, or give a case that survives both forms.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "interp/json.h"
#include "ir/binary.h"
#include "ir/input_error.h"
#include "ir/text.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*test)(const uint8_t*, size_t));

namespace passdiff {
namespace {

// An InputError that leaves this ends the program, since the case is known to be sound.
void RequireRoundTrips(const ir::Case& original) noexcept {
  std::string bytes;
  ir::Encode(original, bytes);
  ir::Case decoded;
  ir::Decode(bytes, decoded);
  for (const ir::Case& read : {decoded, ir::Parse(Print(original), "printed")}) {
    if (Fingerprint(read.shader) != Fingerprint(original.shader) ||
        Print(read.shader) != Print(original.shader) || read.notes != original.notes ||
        read.pipeline != original.pipeline) {
      std::abort();
    }
  }
}

void ReadText(std::string_view text) { RequireRoundTrips(ir::Parse(text, "input")); }

// Text is encoded first and then overwritten by what follows its first zero byte, so that `.sir`
// files serve as seeds.
void ReadBinary(std::string_view input) {
  std::string bytes(input);
  if (!ir::IsEncodedCase(input)) {
    const std::string_view text = input.substr(0, input.find('\0'));
    ir::Encode(ir::Parse(text, "input"), bytes);
    for (size_t i = text.size() + 1; i + 1 < input.size(); i += 2) {
      bytes[static_cast<uint8_t>(input[i]) * bytes.size() / 256] = input[i + 1];
    }
  }
  ir::RepairChecksum(bytes);
  ir::Case decoded;
  ir::Decode(bytes, decoded);
  RequireRoundTrips(decoded);
}

void ReadJson(std::string_view text) { interp::ParseInput(text, "input"); }

template <void (*Read)(std::string_view)>
int Test(const uint8_t* data, size_t size) {
  try {
    Read({reinterpret_cast<const char*>(data), size});
  } catch (const ir::InputError&) {
    return 0;
  }
  return 0;
}

}  // namespace
}  // namespace passdiff

int main(int argc, char** argv) {
  using passdiff::Test;
  const std::string_view parser = argc > 1 ? argv[1] : "";
  if (parser != "text" && parser != "binary" && parser != "json") {
    std::fputs("usage: parser_fuzzer text|binary|json [LIBFUZZER ARGUMENTS]\n", stderr);
    return 2;
  }
  argv[1] = argv[0];
  --argc;
  ++argv;
  if (parser == "text") return LLVMFuzzerRunDriver(&argc, &argv, Test<passdiff::ReadText>);
  if (parser == "binary") return LLVMFuzzerRunDriver(&argc, &argv, Test<passdiff::ReadBinary>);
  return LLVMFuzzerRunDriver(&argc, &argv, Test<passdiff::ReadJson>);
}
