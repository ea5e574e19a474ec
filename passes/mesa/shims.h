// NIR's headers, and all that differs between the versions of Mesa. The rest of the bridge is
// written for 26.1.
#pragma once

#ifdef NDEBUG
#error "NDEBUG removes Mesa's assertions and its validator, without which passdiff misses bugs."
#endif

#include "mesa_version.h"
#include "nir.h"
#include "nir_builder.h"
#include "passes/mesa/version.h"

// Abseil has an attribute of this name.
#undef guarded_by

// Each template stands in for a function that older versions lack. Where Mesa has the function, it
// is the better match, and the template is never instantiated.
// NOLINTBEGIN(readability-identifier-naming)

template <typename Options>
nir_shader* nir_shader_create(void* context, decltype(MESA_SHADER_COMPUTE) stage,
                              const Options* options) {
  return nir_shader_create(context, stage, options, nullptr);
}

template <typename Def>
nir_instr* nir_def_instr(Def* def) {
  return def->parent_instr;
}

template <typename Shader>
bool nir_opt_copy_prop(Shader* shader) {
  return nir_copy_prop(shader);
}

template <typename Shader>
bool nir_lower_indirect_derefs_to_if_else_trees(Shader* shader, nir_variable_mode modes,
                                                uint32_t max_len) {
  return nir_lower_indirect_derefs(shader, modes, max_len);
}

template <typename Shader>
bool nir_lower_vars_to_scratch(Shader* shader, int threshold, glsl_type_size_align_func layout,
                               glsl_type_size_align_func scratch_layout) {
  return nir_lower_vars_to_scratch(shader, nir_var_function_temp, threshold, layout,
                                   scratch_layout);
}

template <typename Shader>
bool nir_lower_io_vars_to_temporaries(Shader* shader, nir_function_impl* entry,
                                      nir_variable_mode modes) {
  const bool outputs = (modes & nir_var_shader_out) != 0;
  const bool inputs = (modes & nir_var_shader_in) != 0;
  if constexpr (requires { nir_lower_io_to_temporaries(shader, entry, outputs, inputs); }) {
    return nir_lower_io_to_temporaries(shader, entry, outputs, inputs);
  } else {
    return nir_lower_io_vars_to_temporaries(shader, entry, outputs, inputs);
  }
}

// NOLINTEND(readability-identifier-naming)

namespace passdiff::passes::mesa {

using NirStage = decltype(MESA_SHADER_COMPUTE);

// What a descriptor's type is for each kind of buffer. Older versions use Vulkan's numbers.
template <typename Intrinsic = nir_intrinsic_instr>
constexpr auto DescriptorType(bool is_storage) {
  using Type = decltype(nir_intrinsic_desc_type(static_cast<Intrinsic*>(nullptr)));
  return static_cast<Type>((std::is_enum_v<Type> ? 0 : 6) + (is_storage ? 1 : 0));
}

template <typename Alu>
void MarkExact(Alu* alu) {
  if constexpr (requires { alu->fp_math_ctrl; }) {
    alu->fp_math_ctrl = (nir_op_infos + alu->op)->valid_fp_math_ctrl;
  } else {
    alu->exact = true;
    alu->fp_fast_math = 0x1ff;  // Keeps signed zeros, infinities and NaNs at each width.
  }
}

template <typename Alu>
bool IsExact(Alu* alu) {
  if constexpr (requires { alu->fp_math_ctrl; }) {
    // b2f cannot round, and has no flag but the one for signed zeros.
    return nir_alu_instr_is_exact(alu) ||
           alu->fp_math_ctrl == (nir_op_infos + alu->op)->valid_fp_math_ctrl;
  } else {
    return alu->exact;
  }
}

// Older versions have no flag for it: there, a shared variable overlaps if it is a block.
template <typename Data>
void SetAliased(Data& data, bool aliased) {
  if constexpr (requires { data.aliased_shared_memory; }) data.aliased_shared_memory = aliased;
}

template <typename Variable>
bool IsAliased(const Variable* variable) {
  if constexpr (requires { variable->data.aliased_shared_memory; }) {
    return variable->data.aliased_shared_memory;
  } else {
    return variable->data.mode == nir_var_mem_shared && glsl_type_is_interface(variable->type);
  }
}

}  // namespace passdiff::passes::mesa
