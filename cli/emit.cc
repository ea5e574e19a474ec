// `emit`: writes a case for use without passdiff.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "cli/commands.h"
#include "cli/load.h"
#include "cli/output.h"
#include "fuzz/emit/nir_test_writer.h"
#include "fuzz/emit/steps.h"
#include "ir/case_file.h"
#include "ir/text.h"
#include "passes/pipeline.h"
#include "passes/spirv/reproducer.h"

namespace passdiff::cli {
namespace {

using fuzz::emit::StepsOf;

struct Format {
  std::string_view name;
  std::string (*write)(const ir::Case& test_case, std::string_view name);
  bool is_text = true;
};

std::string NirTest(const ir::Case& test_case, std::string_view name) {
  fuzz::emit::NirTest test = fuzz::emit::WriteNirTest(test_case, name);
  if (test.verdict != fuzz::Verdict::kFailed) {
    fmt::print(stderr, "passdiff: the case does not fail on this build, so its test passes too\n");
  }
  return std::move(test.source);
}

std::string SpirvTest(const ir::Case& test_case, std::string_view /*name*/) {
  return passes::spirv::MakeOptTest(test_case, StepsOf(test_case));
}

std::string SpirvBinary(const ir::Case& test_case, std::string_view /*name*/) {
  passes::spirv::Reproducer reproducer =
      passes::spirv::MakeReproducer(test_case, StepsOf(test_case));
  fmt::print(stderr, "passdiff: run it with: spirv-opt {} FILE -o out.spv\n", reproducer.options);
  return std::move(reproducer.binary);
}

std::string SpirvAssembly(const ir::Case& test_case, std::string_view /*name*/) {
  const passes::spirv::Reproducer reproducer =
      passes::spirv::MakeReproducer(test_case, StepsOf(test_case));
  return fmt::format("{}; spirv-opt {}\n", reproducer.assembly, reproducer.options);
}

constexpr auto kFormats = std::to_array<Format>({
    {"nir-test", NirTest},
    {"spirv-test", SpirvTest},
    {"spirv", SpirvBinary, false},
    {"spirv-asm", SpirvAssembly},
});

const Format& FindFormat(std::string_view name) {
  const auto* found = std::ranges::find(kFormats, name, &Format::name);
  if (found != kFormats.end()) return *found;
  std::string names;
  for (const Format& format : kFormats) names.append(names.empty() ? "" : ", ").append(format.name);
  throw ir::InputError(fmt::format("--as takes one of {}, not '{}'", names, name));
}

std::string_view StemOf(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path.substr(0, path.rfind('.'));
}

ExitStatus Emit(const Arguments& arguments) {
  const Format& format = FindFormat(arguments.Text("--as"));
  const std::string path = arguments.Text("FILE");
  const std::string output = arguments.Text("--output");
  if (output.empty() && arguments.json() && !format.is_text) {
    throw ir::InputError(fmt::format("--as {} is binary, so --json needs --output", format.name));
  }
  if (output.empty() && !format.is_text && isatty(STDOUT_FILENO) != 0) {
    throw ir::InputError(
        fmt::format("--as {} is binary: give --output, or use spirv-asm", format.name));
  }
  ir::Case test_case = LoadCase(path, arguments.Text("--entry"));
  if (arguments.Has("--pass")) test_case.pipeline = ir::ParsePipeline(arguments.Text("--pass"));
  const std::string bytes = format.write(test_case, StemOf(path));
  if (output.empty()) {
    PrintText(arguments.json(), "text", bytes);
    return ExitStatus::kOk;
  }
  ir::WriteFileAtomically(output, bytes);
  if (arguments.json()) PrintJsonFields({{"file", output}});
  return ExitStatus::kOk;
}

}  // namespace

Command EmitCommand() {
  using enum Option::Count;
  return {"emit",
          "Write a case as a test or a module that needs no passdiff",
          {
              {"FILE", kRequired, "", "A case or a shader"},
              {"--as", kRequired, "FORMAT",
               "nir-test: a GoogleTest for Mesa's tree. spirv-test: one for SPIRV-Tools' tree. "
               "spirv, spirv-asm: the module for spirv-opt, as a binary or as assembly"},
              {"--pass", kOptional, "PASS", "The pipeline, in place of the case's own"},
              kEntryOption,
              {"-o,--output", kOptional, "FILE", "Where to write, in place of standard output"},
          },
          Emit};
}

}  // namespace passdiff::cli
