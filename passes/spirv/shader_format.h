// Telling shader files apart.
#pragma once

#include <optional>
#include <string_view>

namespace passdiff::passes::spirv {

// The stage that glslang gives a file of this name: `comp` for `a.comp` and `a.comp.glsl`.
std::optional<std::string_view> GlslStageOf(std::string_view path);

}  // namespace passdiff::passes::spirv
