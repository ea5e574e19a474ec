// The slow path: everything that happens in the run of one input, for reducing and explaining.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interp/interpreter.h"
#include "ir/inputs.h"
#include "ir/shader.h"

namespace passdiff::interp {

struct TracedScalar {
  uint64_t bits = 0;     // Zero-extended. Undefined bits are those that the run went on with.
  bool defined = false;  // All of it. A pointer's bits never are.

  bool operator==(const TracedScalar&) const = default;
};

// One execution of one instruction, markers and jumps included.
struct Step {
  ir::FunctionId function;
  ir::ValueId instruction;
  uint32_t first_value = 0;  // In Trace::values.
  uint32_t value_count = 0;  // The result's components. For an `if`, the condition.
};

// One scalar that is read or written. Vectors and copies make several.
struct MemoryAccess {
  uint32_t step = 0;
  bool is_write = false;
  // Nothing for registers, scratch, constant data, and a buffer that is reached by descriptor.
  ir::VariableId variable;
  bool in_bounds = true;  // If not, `offset` means nothing.
  uint32_t offset = 0;    // In bytes, by the layout of the variable's type.
  uint32_t bytes = 0;
  TracedScalar value;  // As memory holds it: a true bool is 32 ones.
  // For a read, the latest write to any of its bytes, in Trace::accesses. Nothing if they still
  // hold their initial contents.
  std::optional<uint32_t> writer;
};

struct Trace {
  // Recording stops after this many steps or accesses, and the run goes on.
  static constexpr uint32_t kMaxLength = 1U << 22;

  Outcome outcome = Outcome::kConclusive;
  bool truncated = false;
  std::vector<Step> steps;  // In order. A call comes before the steps of its callee.
  std::vector<TracedScalar> values;
  std::vector<MemoryAccess> accesses;  // In order.

  std::span<const TracedScalar> ValuesOf(const Step& step) const {
    return std::span(values).subspan(step.first_value, step.value_count);
  }
};

// The reference run of `inputs.vectors[input]`.
Trace TraceReference(const ir::Shader& shader, const ir::Inputs& inputs, uint32_t input,
                     const Options& options = {});
// The run of `after` that Interpreter::Compare makes for that input, with `before` as the
// reference.
Trace TraceConcrete(const ir::Shader& before, const ir::Shader& after, const ir::Inputs& inputs,
                    uint32_t input, const Options& options = {});

}  // namespace passdiff::interp
