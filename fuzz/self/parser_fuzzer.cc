// Fuzzes one of passdiff's own parsers. Each must read its input or refuse it with an InputError,
// and a case that is read must survive both forms.
//
//   parser_fuzzer text|binary|json|campaign [LIBFUZZER OPTION...]
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/campaign/record_json.h"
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
  // Text with no input vectors gets made-up ones.
  const bool keeps_inputs = !original.inputs.vectors.empty();
  for (const ir::Case& read : {decoded, ir::Parse(Print(original), "printed")}) {
    if (Fingerprint(read.shader) != Fingerprint(original.shader) ||
        Print(read.shader) != Print(original.shader) || read.notes != original.notes ||
        read.pipeline != original.pipeline || (keeps_inputs && read.inputs != original.inputs)) {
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

// The file of the runs, or that of a finding. Whatever is read can be written and summed up.
void ReadCampaign(std::string_view text) {
  if (text.find("\"runs\"") == std::string_view::npos) {
    fuzz::PrintSummary({}, {fuzz::ParseFinding(text, "input")}, "folder");
    return;
  }
  const std::vector<fuzz::RunRecord> runs = fuzz::ParseRuns(text, "input");
  fuzz::PrintRuns(runs);
  for (const fuzz::RunRecord& run : runs) fuzz::PrintSummary(run, {}, "folder");
}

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
  const std::map<std::string_view, int (*)(const uint8_t*, size_t)> parsers = {
      {"text", Test<passdiff::ReadText>},
      {"binary", Test<passdiff::ReadBinary>},
      {"json", Test<passdiff::ReadJson>},
      {"campaign", Test<passdiff::ReadCampaign>}};
  const auto parser = parsers.find(argc > 1 ? argv[1] : "");
  if (parser == parsers.end()) {
    std::fputs("usage: parser_fuzzer text|binary|json|campaign [LIBFUZZER OPTION...]\n", stderr);
    return 2;
  }
  argv[1] = argv[0];
  --argc;
  ++argv;
  return LLVMFuzzerRunDriver(&argc, &argv, parser->second);
}
