#include "passes/mesa/read_spirv.h"

#include <cstdio>
#include <utility>
#include <vector>

#include "compiler/spirv/nir_spirv.h"
#include "passes/mesa/mapping.h"
#include "passes/mesa/opaque.h"
#include "passes/mesa/read_back.h"
#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {
namespace {

// An error's lines are a heading, a place in Mesa, the cause and a place in the module.
void KeepError(void* error, nir_spirv_debug_level level, size_t /*offset*/, const char* message) {
  if (level != NIR_SPIRV_DEBUG_LEVEL_ERROR) return;
  std::string_view cause = message;
  for (int line = 0; line < 2; ++line) cause.remove_prefix(cause.find('\n') + 1);
  cause = cause.substr(0, cause.find('\n'));
  *static_cast<std::string*>(error) = cause.substr(cause.starts_with("    ") ? 4 : 0);
}

// The address formats are those of most Vulkan drivers.
spirv_to_nir_options OptionsFor(std::string& error) {
  spirv_to_nir_options options = {};
  options.environment = NIR_SPIRV_VULKAN;
  options.amd_gcn_shader = options.amd_shader_ballot = options.amd_trinary_minmax = true;
  options.ubo_addr_format = options.ssbo_addr_format = nir_address_format_32bit_index_offset;
  options.phys_ssbo_addr_format = options.global_addr_format = nir_address_format_64bit_global;
  options.push_const_addr_format = nir_address_format_logical;
  options.shared_addr_format = options.temp_addr_format = nir_address_format_32bit_offset;
  options.skip_os_break_in_debug_build = true;
  options.debug.func = KeepError;
  options.debug.private_data = &error;
  return options;
}

// spirv_to_nir creates every function of the module, and fills only those that are called.
void RemoveUncalledFunctions(nir_shader* nir) {
  if (exec_list_is_singular(&nir->functions)) return;
  nir_foreach_function(function, nir) function->pass_flags = 0;
  nir_foreach_function_impl(impl, nir) {
    nir_foreach_block(block, impl) {
      nir_foreach_instr(instr, block) {
        if (instr->type == nir_instr_type_call) nir_instr_as_call(instr)->callee->pass_flags = 1;
      }
    }
  }
  nir_foreach_function_safe(function, nir) {
    if (function->pass_flags == 0 && !function->is_entrypoint) exec_node_remove(&function->node);
  }
}

}  // namespace

Status ReadSpirv(std::span<const uint32_t> module, ir::Stage stage, const std::string& entry_point,
                 std::span<const ir::Specialization> specializations, bool verbose,
                 ir::Shader& shader) {
  static const nir_shader_compiler_options kCompilerOptions = {};
  std::vector<nir_spirv_specialization> constants(specializations.size());
  for (size_t i = 0; i < constants.size(); ++i) {
    constants[i].id = specializations[i].id;
    constants[i].value.u64 = specializations[i].bits;
  }
  std::string error;
  const spirv_to_nir_options options = OptionsFor(error);
  void* const session = StartSession();

  // With assertions on, it also prints each warning and error.
  static FILE* const kNowhere = fopencookie(nullptr, "w", {});
  FILE* const real_stderr = std::exchange(stderr, kNowhere);
  bool has_nir = false;
  Status status = Guard(
      [&] {
        nir_shader* nir =
            spirv_to_nir(module.data(), module.size(), constants.data(), constants.size(),
                         ToNir(stage), entry_point.c_str(), &options, &kCompilerOptions);
        if (nir == nullptr) Unsupported(error);
        has_nir = true;
        ralloc_steal(session, nir);
        RemoveUncalledFunctions(nir);
        MakeOpaque(nir);
        ReadBack(nir, shader);
      },
      verbose);
  stderr = real_stderr;
  if (status && !has_nir) {
    status->kind = Problem::Kind::kFrontEnd;
    status->site.insert(0, "spirv_to_nir fails: ");
  }
  return status;
}

}  // namespace passdiff::passes::mesa
