// What a build without Mesa has in place of SPIR-V.

#include "ir/input_error.h"
#include "passes/spirv/reproducer.h"
#include "passes/spirv/shader_file.h"

namespace passdiff::passes::spirv {
namespace {

constexpr char kReason[] = "GLSL and SPIR-V need Mesa, and this passdiff was built without it";

}  // namespace

std::vector<FileCase> ReadShaderFile(const std::string& path, std::string_view /*bytes*/,
                                     std::span<const ir::Specialization> /*specializations*/) {
  throw ir::InputError(path + ": " + kReason);
}

Reproducer MakeReproducer(const ir::Case& /*test_case*/, std::span<const Step> /*steps*/) {
  throw ir::InputError(kReason);
}

std::string MakeOptTest(const ir::Case& /*test_case*/, std::span<const Step> /*steps*/) {
  throw ir::InputError(kReason);
}

}  // namespace passdiff::passes::spirv
