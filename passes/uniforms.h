// What a shader's loose uniforms take of a driver's budget, and which of them a program can see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ir/shader.h"

namespace passdiff::passes {

// Covers the types that the table has when it is made. A 64-bit scalar takes two components.
class ComponentCounter {
 public:
  struct Count {
    uint64_t components = 0;
    bool has_narrow_scalars = false;
  };

  explicit ComponentCounter(const ir::TypeTable& types);

  Count Of(ir::TypeId id) const;
  // By the uniforms of the shader whose types these are.
  uint64_t InUse(const ir::Shader& shader) const;

 private:
  Count Measure(ir::TypeId id) const;

  const ir::TypeTable& types_;
  std::vector<Count> counts_;  // Of the table's own types.
};

uint64_t CountUniformComponents(const ir::Shader& shader);

// Those that are not hidden, read-only and initialised.
size_t CountVisibleUniforms(const ir::Shader& shader);

}  // namespace passdiff::passes
