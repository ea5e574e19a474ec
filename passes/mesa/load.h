// From our IR to NIR, one instruction for one.
#pragma once

#include "ir/shader.h"

struct nir_shader;
struct nir_shader_compiler_options;

namespace passdiff::passes::mesa {

// Must run in a session and in a guard. `shader` verifies, and the result is not yet validated.
nir_shader* Load(const ir::Shader& shader, void* context,
                 const nir_shader_compiler_options* options);

}  // namespace passdiff::passes::mesa
