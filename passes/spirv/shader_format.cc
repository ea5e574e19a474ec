#include "passes/spirv/shader_format.h"

#include <algorithm>
#include <array>

#include "passes/spirv/shader_file.h"

namespace passdiff::passes::spirv {
namespace {

constexpr std::array<std::string_view, 14> kGlslStages = {"comp",  "vert",  "frag",  "geom", "tesc",
                                                          "tese",  "mesh",  "task",  "rgen", "rint",
                                                          "rahit", "rchit", "rmiss", "rcall"};

}  // namespace

std::optional<std::string_view> GlslStageOf(std::string_view path) {
  constexpr std::string_view kSuffix = ".glsl";
  if (path.ends_with(kSuffix)) path.remove_suffix(kSuffix.size());
  const size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return std::nullopt;
  const auto* stage = std::ranges::find(kGlslStages, path.substr(dot + 1));
  return stage != kGlslStages.end() ? std::optional(*stage) : std::nullopt;
}

std::optional<ShaderFormat> FormatOf(std::string_view path, std::string_view bytes) {
  if (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03") ||
      path.ends_with(".spv")) {
    return ShaderFormat::kBinary;
  }
  if (path.ends_with(".spvasm") || bytes.starts_with("; SPIR-V")) return ShaderFormat::kAssembly;
  if (GlslStageOf(path)) return ShaderFormat::kGlsl;
  return std::nullopt;
}

}  // namespace passdiff::passes::spirv
