// From NIR to our IR, one instruction for one.
#pragma once

#include "ir/shader.h"

struct nir_shader;

namespace passdiff::passes::mesa {

// Replaces `shader`, whose storage it reuses, and does not verify it. Takes any structured NIR with
// one entry point, and changes only the `index` of its variables. Must run in a guard, which it
// leaves if the IR cannot express something.
void ReadBack(nir_shader* nir, ir::Shader& shader);

}  // namespace passdiff::passes::mesa
