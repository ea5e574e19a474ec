// The shaders that users bring: GLSL, and SPIR-V as a binary or as assembly.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/case.h"

namespace passdiff::passes::spirv {

enum class ShaderFormat : uint8_t { kGlsl, kAssembly, kBinary };

// Goes by the first bytes, and then by the name. Nothing for any other file.
std::optional<ShaderFormat> FormatOf(std::string_view path, std::string_view bytes);

// One entry point of a file.
struct FileCase {
  std::string entry_point;
  ir::Case test_case;       // With made-up inputs and no pipeline.
  std::string unsupported;  // What the IR cannot express. If this is set, there is no case.
};

// At least one. Throws InputError with the message of glslang, the assembler or the validator, and
// in a build without Mesa.
std::vector<FileCase> ReadShaderFile(const std::string& path, std::string_view bytes,
                                     std::span<const ir::Specialization> specializations = {});

}  // namespace passdiff::passes::spirv
