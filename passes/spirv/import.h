// From SPIR-V to our IR.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/shader.h"
#include "ir/spirv_form.h"
#include "passes/compiler.h"
#include "passes/spirv/tools.h"

namespace passdiff::passes::spirv {

struct EntryPoint {
  std::string name;
  std::optional<ir::Stage> stage;  // Nothing for a stage that the IR lacks.
  std::string model;               // As SPIR-V names the stage.
};

// The module must be valid.
std::vector<EntryPoint> EntryPointsOf(const Words& module);
std::vector<uint32_t> SpecializationIdsOf(const Words& module);

// Reads the form's module, which must be valid. The shader is not verified.
Status Import(const ir::SpirvForm& form, ir::Stage stage, bool verbose, ir::Shader& shader);

}  // namespace passdiff::passes::spirv
