#include "passes/spirv/tools.h"

#include <fmt/core.h>

#include <array>
#include <memory>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "ir/input_error.h"

namespace passdiff::passes::spirv {
namespace {

// By the minor version of SPIR-V.
constexpr std::array kEnvironments = {
    SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
    SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6};
constexpr unsigned kNewestMinor = kEnvironments.size() - 1;

unsigned MinorVersion(std::span<const uint32_t> module) {
  return module.size() < 2 ? kNewestMinor : std::min(module[1] >> 8 & 0xff, kNewestMinor);
}

spvtools::MessageConsumer KeepFirstError(std::string& error, size_t* line = nullptr) {
  return [&error, line](spv_message_level_t level, const char*, const spv_position_t& position,
                        const char* message) {
    if (level > SPV_MSG_ERROR || !error.empty()) return;
    error = message;
    error.erase(error.find_last_not_of(" \n") + 1);
    if (line != nullptr) *line = position.line + 1;
  };
}

std::optional<unsigned> DeclaredMinorVersion(std::string_view text) {
  constexpr std::string_view kComment = "; Version: 1.";
  const size_t at = text.find(kComment);
  if (at == std::string_view::npos || at + kComment.size() == text.size()) return std::nullopt;
  const unsigned minor = text[at + kComment.size()] - '0';
  return minor <= kNewestMinor ? std::optional(minor) : std::nullopt;
}

}  // namespace

std::string ToolsVersion() {
  const std::string_view version = spvSoftwareVersionString();
  return std::string(version.substr(version.starts_with('v') ? 1 : 0));
}

std::optional<std::string> Validate(std::span<const uint32_t> module, bool with_names) {
  spvtools::SpirvTools tools(kEnvironments[MinorVersion(module)]);
  std::string error;
  tools.SetMessageConsumer(KeepFirstError(error));
  spvtools::ValidatorOptions options;
  options.SetSkipBlockLayout(true);
  options.SetFriendlyNames(with_names);
  if (tools.Validate(module.data(), module.size(), options)) return std::nullopt;
  return error;
}

std::optional<std::string> Optimize(const Words& module, const std::string& flag, Words& result) {
  spvtools::Optimizer optimizer(kEnvironments[MinorVersion(module)]);
  std::string error;
  optimizer.SetMessageConsumer(KeepFirstError(error));
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  if (optimizer.RegisterPassFromFlag(flag) &&
      optimizer.Run(module.data(), module.size(), &result, options)) {
    return std::nullopt;
  }
  return error;
}

std::vector<std::string> PassesOf(const std::string& flag) {
  spvtools::Optimizer optimizer(kEnvironments.back());
  optimizer.RegisterPassFromFlag(flag);
  const std::vector<const char*> names = optimizer.GetPassNames();
  return {names.begin(), names.end()};
}

Words Assemble(std::string_view text, std::string_view name) {
  const std::optional<unsigned> declared = DeclaredMinorVersion(text);
  spvtools::SpirvTools tools(kEnvironments[declared.value_or(kNewestMinor)]);
  std::string error;
  size_t line = 0;
  tools.SetMessageConsumer(KeepFirstError(error, &line));
  Words module;
  if (!tools.Assemble(text.data(), text.size(), &module)) {
    throw ir::InputError(fmt::format("{}:{}: {}", name, line, error));
  }
  for (unsigned minor = 3; !declared && minor <= kNewestMinor; ++minor) {
    module[1] = 1U << 16 | minor << 8;
    if (!Validate(module, false)) break;
  }
  return module;
}

std::string Disassemble(const Words& module) {
  spvtools::SpirvTools tools(kEnvironments[MinorVersion(module)]);
  std::string text;
  tools.SetMessageConsumer(KeepFirstError(text));
  tools.Disassemble(module, &text,
                    SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  return text;
}

std::string TargetEnvironment(const Words& module) {
  return fmt::format("spv1.{}", MinorVersion(module));
}

}  // namespace passdiff::passes::spirv
