// The passes of the table, in the order and with the arguments that drivers have for them in Mesa
// 26.1. A loop that runs until nothing changes is here twice, or once where it only cleans up.

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>

#include "passes/mesa/pass_table.h"
#include "passes/mesa/version.h"

namespace passdiff::passes::mesa {
namespace {

// Each part is some passes with spaces between them.
std::string Chain(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) {
    text += text.empty() ? "mesa:" : ",mesa:";
    for (const char c : part)
      text += c == ' ' ? std::string_view(",mesa:") : std::string_view(&c, 1);
  }
  return text;
}

// radv_shader_spirv_to_nir, and radv_optimize_nir.
std::string Radv() {
  const std::string optimize =
      std::string("split_array_vars(modes=function) shrink_vec_array_vars(modes=function") +
      (kShrinksSharedVariables ? "+shared" : "") +
      ") opt_copy_prop_vars opt_dead_write_vars opt_copy_prop opt_dce opt_cse opt_constant_folding";
  constexpr std::string_view kRemoveDead =
      "remove_dead_variables(modes=function+input+output+shared)";
  return Chain({
      "lower_continue_constructs lower_variable_initializers(modes=function) lower_returns",
      "inline_functions opt_copy_prop_vars opt_copy_prop opt_deref remove_non_entrypoints",
      "lower_variable_initializers(modes=output) lower_variable_initializers(modes=private)",
      "split_var_copies split_per_member_structs",
      "remove_dead_variables(modes=input+output+system_value+shared)",
      "lower_global_vars_to_local lower_vars_to_ssa",
      "lower_io_vars_to_temporaries(modes=input+output) split_var_copies",
      "lower_global_vars_to_local remove_dead_variables(modes=function)",
      "opt_find_array_copies lower_vars_to_ssa",
      optimize,
      optimize,
      kRemoveDead,
      "opt_deref lower_var_copies remove_dead_variables(modes=uniform) opt_dce",
      "opt_large_constants(threshold=16,layout=natural)",
      "lower_vars_to_scratch(threshold=256,layout=natural,scratch_layout=natural)",
      "lower_indirect_derefs_to_if_else_trees(modes=function,max_len=4294967295)",
      "lower_vars_to_ssa",
      optimize,
      kRemoveDead,
  });
}

// vk_spirv_to_nir, brw_preprocess_nir and brw_nir_optimize.
std::string Intel() {
  constexpr std::string_view kSplit =
      "split_array_vars(modes=function) shrink_vec_array_vars(modes=function) lower_vars_to_ssa";
  constexpr std::string_view kOptimize =
      "opt_copy_prop_vars opt_dead_write_vars opt_copy_prop opt_dce opt_cse "
      "opt_combine_stores(modes=function+private+output+buffer+shared+global) opt_constant_folding";
  return Chain({
      "lower_continue_constructs lower_variable_initializers(modes=function) lower_returns",
      "inline_functions opt_copy_prop opt_constant_folding opt_deref remove_non_entrypoints",
      "lower_variable_initializers(modes=private+output) split_var_copies split_per_member_structs",
      "remove_dead_variables(modes=input+output+system_value)",
      "lower_global_vars_to_local split_var_copies split_struct_vars(modes=function)",
      kSplit,
      "opt_find_array_copies",
      kOptimize,
      kSplit,
      "opt_find_array_copies",
      kOptimize,
      "remove_dead_variables(modes=function) opt_deref lower_var_copies",
      "opt_large_constants(threshold=32,layout=natural)",
      "lower_indirect_derefs_to_if_else_trees(modes=function,max_len=16)",
      kSplit,
      kOptimize,
      "remove_dead_variables(modes=function)",
  });
}

// gl_nir_link_glsl, with gl_nir_inline_functions, preprocess_shader and gl_nir_opts.
std::string Gl() {
  constexpr std::string_view kOptimize =
      "lower_vars_to_ssa remove_dead_variables(modes=function+private+shared) "
      "opt_find_array_copies opt_copy_prop_vars opt_dead_write_vars opt_copy_prop opt_dce opt_cse "
      "opt_constant_folding";
  return Chain({
      "lower_continue_constructs lower_variable_initializers(modes=function+private+output)",
      "lower_returns inline_functions opt_deref remove_non_entrypoints",
      "lower_global_vars_to_local split_var_copies lower_var_copies opt_constant_folding",
      kOptimize,
      kOptimize,
      "lower_var_copies lower_const_arrays_to_uniforms(max=4096)",
      "remove_dead_variables(modes=uniform)",
  });
}

}  // namespace

std::span<const NamedPipeline> Pipelines() {
  static const std::array kTexts = {Radv(), Intel(), Gl()};
  static const std::array<NamedPipeline, 3> kPipelines = {{
      {"mesa:radv", "The order of RADV, the Vulkan driver for AMD", kTexts[0]},
      {"mesa:intel", "The order of ANV, the Vulkan driver for Intel", kTexts[1]},
      {"mesa:gl", "The order of the GLSL linker", kTexts[2]},
  }};
  return kPipelines;
}

}  // namespace passdiff::passes::mesa
