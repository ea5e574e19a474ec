// Operations in which lavapipe is known to differ from the interpreter. Each has another spelling
// with the same meaning, so a disagreement that ends under that spelling is lavapipe's.
#pragma once

#include <span>
#include <string_view>

#include "ir/rewriter.h"

namespace passdiff::bench {

struct Deviation {
  std::string_view name;
  // Adds the other spelling of an instruction and returns its value, or else returns nothing.
  ir::ValueId (*respell)(ir::Rewriter& rewriter, ir::ValueId id);
};

std::span<const Deviation> Deviations();

// Returns whether the shader had any of them.
bool Respell(std::span<const Deviation> deviations, ir::Shader& shader);

}  // namespace passdiff::bench
