// Opaque operations in NIR. Each is a load_ubo_vec4, which passes treat as a pure function of its
// two operands, with its name as the base. Nothing else puts that intrinsic into a shader.
#pragma once

#include <string_view>

#include "passes/mesa/shims.h"

namespace passdiff::passes::mesa {

inline constexpr nir_intrinsic_op kOpaqueIntrinsic = nir_intrinsic_load_ubo_vec4;

// Either operand may be null, if the later one is too. The second must be a scalar.
nir_def* BuildOpaque(nir_builder* builder, std::string_view name, unsigned components,
                     unsigned bits, nir_def* first, nir_def* second);

std::string_view OpaqueName(const nir_intrinsic_instr* opaque);
unsigned OpaqueOperandCount(const nir_intrinsic_instr* opaque);
// Whether it only stands in for operands that opaque operations do not have.
bool IsOpaqueFiller(nir_undef_instr* undef);

// Makes texture fetches, derivatives, subgroup operations and the system values that the IR lacks
// opaque, and turns samplers and images into numbers. An operation with many operands becomes a
// chain, in which each link takes one of them and the link before.
void MakeOpaque(nir_shader* shader);

}  // namespace passdiff::passes::mesa
