// How a case's shader is written as SPIR-V.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/shader.h"

namespace passdiff::ir {

struct Specialization {
  uint32_t id = 0;
  uint64_t bits = 0;

  bool operator==(const Specialization&) const = default;
};

struct SpirvForm {
  // Chooses among the equivalent ways in which front ends write a shader. 0 is the plainest.
  uint32_t idioms = 0;

  // The user's module that the shader was read from, if any.
  std::vector<uint32_t> module;
  std::string entry_point;
  std::vector<Specialization> specializations;
  uint64_t fingerprint = 0;  // Of the shader as it was read.

  // The module stands for the shader only until the shader is edited.
  bool HasModuleFor(const Shader& shader) const {
    return !module.empty() && fingerprint == Fingerprint(shader);
  }
};

}  // namespace passdiff::ir
