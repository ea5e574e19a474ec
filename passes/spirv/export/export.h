// Writes a shader as a SPIR-V module with one entry point, `main`.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "ir/shader.h"
#include "passes/feature.h"

namespace passdiff::passes::spirv {

// The shader has something that logical SPIR-V has no form for. The message names it.
class Inexpressible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What a generated shader may contain and still be expressible.
inline constexpr Features kExportableFeatures =
    kAllFeatures - Features{Feature::kWideVectors,
                            Feature::kKernel,
                            Feature::kPerMemberBlocks,
                            Feature::kDescriptors,
                            Feature::kPointerInitializers,
                            Feature::kConstantData,
                            Feature::kMemcpy,
                            Feature::kCasts,
                            Feature::kPtrAsArray,
                            Feature::kEscapes,
                            Feature::kFramebufferFetch,
                            Feature::kHalts};

// Vulkan has no loose uniforms. Each becomes a uniform buffer in this set, whose binding is its
// location and whose bools are words.
inline constexpr uint32_t kLooseUniformSet = 0x7d1f;

inline constexpr char kExportedEntryPoint[] = "main";

// The shader must verify. `idioms` is as in ir::SpirvForm. Throws Inexpressible.
std::vector<uint32_t> Export(const ir::Shader& shader, uint32_t idioms);

}  // namespace passdiff::passes::spirv
