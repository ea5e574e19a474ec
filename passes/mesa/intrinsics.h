// Between an instruction's attributes and the indices of a NIR intrinsic.
#pragma once

#include "ir/shader.h"
#include "passes/mesa/shims.h"

namespace passdiff::passes::mesa {

void LoadIndices(const ir::Instruction& in, const ir::TypeTable& types,
                 nir_intrinsic_instr* intrinsic);

// `in` has its opcode.
void ReadIndices(const nir_intrinsic_instr* intrinsic, ir::TypeTable& types, ir::Instruction& in);

}  // namespace passdiff::passes::mesa
