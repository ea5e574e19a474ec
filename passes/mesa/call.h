// The arguments of a call of a NIR pass. A row of the table writes its call once, in these names,
// and that is both what runs and what a generated test says.
#pragma once

#include <string>

#include "passes/mesa/shims.h"
#include "passes/pass.h"

namespace passdiff::passes::mesa {

// Each field but the first is the value of the parameter of that name.
struct CallArguments {
  nir_shader* shader = nullptr;
  nir_variable_mode modes = {};
  uint32_t threshold = 0;
  uint32_t max = 0;
  uint32_t max_len = 0;
  uint8_t bool_bits = 0;
  glsl_type_size_align_func layout = nullptr;
  glsl_type_size_align_func scratch_layout = nullptr;
  bool support_16bit_alu = false;
  bool metadata = false;
};

CallArguments ArgumentsOf(const Step& step, nir_shader* shader);
// Those of the step that `compiler` is running.
const CallArguments& CurrentArguments(Compiler& compiler);

// The row's call, with the step's values in C.
std::string CallText(const Step& step);

}  // namespace passdiff::passes::mesa

// The `call` and `run` fields of a row.
#define PASSDIFF_MESA_CALL(...)                                                              \
  .call = #__VA_ARGS__, .run = [](Compiler& compiler, const Arguments&) -> bool {            \
    [[maybe_unused]] const auto& [shader, modes, threshold, max, max_len, bool_bits, layout, \
                                  scratch_layout, support_16bit_alu, metadata] =             \
        CurrentArguments(compiler);                                                          \
    return __VA_ARGS__;                                                                      \
  }
