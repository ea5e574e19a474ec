// From SPIR-V to our IR, through Mesa's spirv_to_nir and the bridge.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "ir/shader.h"
#include "ir/spirv_form.h"
#include "passes/compiler.h"

namespace passdiff::passes::mesa {

// Replaces `shader`, and does not verify it. The module must be valid: spirv_to_nir trusts it. This
// starts a session, so the shader that the Mesa compiler holds is lost.
Status ReadSpirv(std::span<const uint32_t> module, ir::Stage stage, const std::string& entry_point,
                 std::span<const ir::Specialization> specializations, bool verbose,
                 ir::Shader& shader);

}  // namespace passdiff::passes::mesa
