#include "passes/spirv/shader_format.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <string>

#include "passes/spirv/shader_file.h"

namespace passdiff::passes::spirv {
namespace {

constexpr std::array<std::string_view, 14> kGlslStages = {"comp",  "vert",  "frag",  "geom", "tesc",
                                                          "tese",  "mesh",  "task",  "rgen", "rint",
                                                          "rahit", "rchit", "rmiss", "rcall"};

bool HasSuffix(std::string_view path, std::string_view suffix) {
  return path.size() >= suffix.size() &&
         strncasecmp(path.data() + path.size() - suffix.size(), suffix.data(), suffix.size()) == 0;
}

}  // namespace

std::optional<std::string_view> GlslStageOf(std::string_view path) {
  constexpr std::string_view kSuffix = ".glsl";
  if (HasSuffix(path, kSuffix)) path.remove_suffix(kSuffix.size());
  const auto* stage = std::ranges::find_if(
      kGlslStages, [&](std::string_view name) { return HasSuffix(path, "." + std::string(name)); });
  return stage != kGlslStages.end() ? std::optional(*stage) : std::nullopt;
}

std::optional<ShaderFormat> FormatOf(std::string_view path, std::string_view bytes) {
  if (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03") ||
      HasSuffix(path, ".spv")) {
    return ShaderFormat::kBinary;
  }
  if (HasSuffix(path, ".spvasm") || bytes.starts_with("; SPIR-V")) return ShaderFormat::kAssembly;
  if (GlslStageOf(path)) return ShaderFormat::kGlsl;
  return std::nullopt;
}

}  // namespace passdiff::passes::spirv
