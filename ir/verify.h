// The rules that every shader obeys. All other code may rely on them.
#pragma once

#include <optional>
#include <string>

#include "ir/case.h"
#include "ir/shader.h"

namespace passdiff::ir {

struct Violation {
  std::string rule;    // What is wrong, with no names or numbers: equal for equal mistakes.
  std::string detail;  // The names and numbers; may be empty.
  // Where, as far as it applies.
  FunctionId function;
  ValueId instruction;
  VariableId variable;
};

// The first broken rule. Safe on any shader whose type table is sound, whatever its ids hold.
std::optional<Violation> Verify(const Shader& shader);
// The same for the shader, and then the inputs and the form of the pipeline.
std::optional<Violation> Verify(const Case& test_case);

// One line: the rule, the detail and the place.
std::string Describe(const Shader& shader, const Violation& violation);

}  // namespace passdiff::ir
