// GLSL to SPIR-V, through glslang.
#pragma once

#include <string>
#include <string_view>

#include "ir/shader.h"
#include "passes/spirv/tools.h"

namespace passdiff::passes::spirv {

std::string_view WithoutByteOrderMark(std::string_view text);

// Compiles for Vulkan, and also takes what only OpenGL allows: loose uniforms, and no bindings or
// locations. `#include` looks beside the including file. Throws InputError with glslang's log.
Words CompileGlsl(std::string_view source, const std::string& path, ir::Stage stage);

}  // namespace passdiff::passes::spirv
