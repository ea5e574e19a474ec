// An instruction's immediates by attribute, for code that treats all opcodes alike.
#pragma once

#include <cstdint>

#include "ir/instruction.h"
#include "ir/opcode.h"

namespace passdiff::ir {

// Ids are given by their index, and flags by their bits.
uint32_t GetAttribute(const Instruction& instruction, Attribute attribute);
void SetAttribute(Instruction& instruction, Attribute attribute, uint32_t value);

}  // namespace passdiff::ir
