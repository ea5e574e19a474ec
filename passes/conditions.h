// Questions about shaders, from which the passes' preconditions and postconditions are made.
#pragma once

#include <algorithm>
#include <vector>

#include "ir/shader.h"

namespace passdiff::passes {

inline constexpr ir::Modes kAllModes =
    ir::Modes::FromBits((2U << static_cast<unsigned>(ir::Mode::kConstant)) - 1);

// Whether `test(function, id)` holds for some instruction.
template <typename Test>
bool AnyInstruction(const ir::Shader& shader, const Test& test) {
  for (const ir::Function& function : shader.functions) {
    for (const ir::ValueId id : function.body.ids()) {
      if (test(function, id)) return true;
    }
  }
  return false;
}

// Whether `test(variable)` holds for none.
template <typename Test>
bool NoVariable(const ir::Shader& shader, const Test& test) {
  return std::ranges::none_of(shader.variables, test);
}

// The deref that an instruction has as an operand.
inline const ir::Instruction& DerefOf(const ir::Function& function, ir::ValueId id,
                                      unsigned operand = 0) {
  return function[function.OperandValue(id, operand)];
}

bool HasOp(const ir::Function& function, ir::Op op);
bool HasOp(const ir::Shader& shader, ir::Op op);
// Whether a function other than the entry point has it.
bool HelperHasOp(const ir::Shader& shader, ir::Op op);

bool HasInitializer(const ir::Shader& shader, ir::Modes modes);
// Whether a pointer initializer names a variable of the modes.
bool HasPointee(const ir::Shader& shader, ir::Modes modes);
bool HasPerMemberBlock(const ir::Shader& shader, ir::Modes modes);
// Whether the value points to a per-member block, or to an array of them.
bool IsPerMemberBlock(const ir::Shader& shader, const ir::Function& function, ir::ValueId id);
// A copy of a whole array, matrix or struct, with a side that may have one of the modes.
bool HasAggregateCopy(const ir::Shader& shader, ir::Modes modes = kAllModes);
bool HasLoadOrStore(const ir::Shader& shader, ir::Modes modes);

// Whether the function lets a pointer with one of the modes become a plain value, which another
// function could get: it passes, stores, selects or merges it.
bool LetsPointerEscape(const ir::Function& function, ir::Modes modes);

// For each private variable that only one function uses, that function.
std::vector<ir::FunctionId> SoleUsersOfPrivates(const ir::Shader& shader);

// Which functions may run more than once in an invocation.
ir::IdVector<ir::FunctionId, bool> FindRepeatedFunctions(const ir::Shader& shader);

}  // namespace passdiff::passes
