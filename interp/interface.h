// Where the outside world finds each word of an input, output or system-value variable.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "ir/inputs.h"
#include "ir/shader.h"

namespace passdiff::interp {

// A scalar, or half of a 64-bit one. A narrow scalar takes a whole word of its slot.
struct InterfaceWord {
  ir::Slot slot;
  uint32_t word = 0;
  // Where its variable or member starts, which tells apart two that claim the same word.
  uint32_t origin = 0;
  ir::VariableId variable;
  uint32_t offset = 0;  // In the variable.
  uint8_t bytes = 0;
  bool is_bool = false;
  bool fetches_framebuffer = false;
};

// Appends the words of a variable. A member of a per-member block lies where a variable with the
// member's decorations would, whose type is the member's under all the arrays around the block.
void ListInterfaceWords(const ir::Shader& shader, ir::VariableId id,
                        std::vector<InterfaceWord>& words);

// How a variable or member that starts at some word is to be linked.
struct Declaration {
  bool is_output = false;
  ir::Slot slot;
  uint32_t word = 0;
  // A byte each, from the low end: the mode, the interpolation, and the qualifiers that refine it.
  uint32_t traits = 0;

  auto operator<=>(const Declaration&) const = default;
};

// Replaces `declarations` with those of a shader, sorted.
void ListDeclarations(const ir::Shader& shader, std::vector<Declaration>& declarations);

}  // namespace passdiff::interp
