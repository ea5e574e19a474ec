// A shader: types, variables and functions, all in flat arrays.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/id.h"
#include "ir/instruction.h"
#include "ir/type.h"
#include "ir/variable.h"

namespace passdiff::ir {

// A function's body is one sequence, with markers for its structure:
//
//   if ... else ... end_if          loop ... [continuing ...] end_loop
//
// A block is the run of instructions between two markers. Phis come first in it, and a jump last.
// A phi's operands are pairs of an edge and a value, with the edges in the order of the body. An
// edge is named by the jump that ends the predecessor, or else by the marker that follows it.
//
// A value's id is its position, so a structural edit builds a new body: see rewriter.h.
struct Function {
  std::string name;
  std::vector<Shape> parameters;  // Results come back through pointer parameters.
  IdVector<ValueId, Instruction> body;
  // The pools that instructions point into. They may hold entries that nothing uses.
  std::vector<Operand> operands;
  std::vector<uint64_t> literals;  // Zero-extended.

  const Instruction& operator[](ValueId id) const { return body[id]; }
  Instruction& operator[](ValueId id) { return body[id]; }

  std::span<const Operand> Operands(ValueId id) const {
    return {operands.data() + body[id].first_operand, body[id].operand_count};
  }
  std::span<Operand> Operands(ValueId id) {
    return {operands.data() + body[id].first_operand, body[id].operand_count};
  }
  ValueId OperandValue(ValueId id, unsigned operand) const {
    return operands[body[id].first_operand + operand].value;
  }
  // The components of a kConst.
  std::span<const uint64_t> Literals(ValueId id) const {
    return {literals.data() + body[id].index, body[id].shape.components};
  }
  // The first component, if the value is a kConst.
  std::optional<uint64_t> AsConstant(ValueId id) const {
    if (body[id].op != Op::kConst) return std::nullopt;
    return literals[body[id].index];
  }

  // Empties the body and keeps its storage.
  void ClearBody();
};

enum class Stage : uint8_t { kCompute, kVertex, kFragment, kKernel };

struct Shader {
  Stage stage = Stage::kCompute;
  TypeTable types;
  IdVector<VariableId, Variable> variables;  // Globals, and the locals of every function.
  IdVector<FunctionId, Function> functions;  // In any order. None is recursive.
  FunctionId entry;
  std::vector<uint8_t> constant_data;
  uint32_t scratch_size = 0;
  std::vector<std::string> opaque_names;

  // The width of a deref that starts at a variable, and of its indices.
  unsigned pointer_bits() const { return stage == Stage::kKernel ? 64 : 32; }
  // The size that reports give: all instructions of all functions, with an if or a loop as one.
  uint32_t CountInstructions() const;
  // Makes this an empty shader with `function_count` empty functions, and keeps its storage.
  void Reset(size_t function_count);
};

// Equal for two shaders that differ only in the names of variables and functions, in unused types
// and pool entries, and in how the variables of different owners interleave.
uint64_t Fingerprint(const Shader& shader);

}  // namespace passdiff::ir
