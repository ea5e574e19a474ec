#include "fuzz/engines/standalone.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "ir/input_error.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

std::vector<passes::Target> ReadTargets() {
  const std::string_view program = program_invocation_short_name;
  const std::string_view prefix = program.substr(0, program.find('_'));
  std::vector<std::string> arguments;
  if (const char* words = std::getenv("PASSDIFF_PASSES")) {
    std::istringstream stream(words);
    arguments.assign(std::istream_iterator<std::string>(stream), {});
  } else if (passes::FindCompiler(prefix) != nullptr) {
    arguments.emplace_back(prefix);
  }
  try {
    return passes::ParseTargets(arguments, /*with_pipelines=*/true);
  } catch (const ir::InputError& error) {
    fmt::print(stderr, "PASSDIFF_PASSES: {}\n", error.what());
    std::_Exit(2);
  }
}

}  // namespace

Breeder& StandaloneBreeder() {
  static const std::vector<passes::Target> kTargets = ReadTargets();
  static Breeder breeder(kTargets, kDefaultSize);
  return breeder;
}

}  // namespace passdiff::fuzz
