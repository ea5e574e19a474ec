// Large shaders that give every variable pass work, each growing in another direction.
#pragma once

#include <span>
#include <string_view>

#include "ir/shader.h"

namespace passdiff::bench {

struct Workload {
  std::string_view name;
  ir::Shader (*make)(unsigned instructions);  // Of about that size.
};

std::span<const Workload> Workloads();

}  // namespace passdiff::bench
