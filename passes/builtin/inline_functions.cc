// Replaces every call by the callee's body, and leaves only the entry point.
//
//   function bump(p):                       function main:
//     local u32 n = 1                         local u32 x, n
//     store cast(p), load n       =>          loop:
//   function main:                              store n, 1
//     local u32 x                               store x, load n
//     loop: call bump x
//
// Each call gets its own locals, initialised where the call was. A shader that would outgrow the
// IR's limits stays as it is.
#include <algorithm>
#include <span>
#include <vector>

#include "ir/edit.h"
#include "passes/builtin/analysis/usage.h"
#include "passes/builtin/edit/initializers.h"
#include "passes/builtin/edit/returns.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"
#include "passes/conditions.h"

namespace passdiff::passes::builtin {
namespace {

void Visit(const Shader& shader, FunctionId id, IdVector<FunctionId, bool>& seen,
           std::vector<FunctionId>& order) {
  seen[id] = true;
  for (const Instruction& in : shader.functions[id].body) {
    if (in.op == Op::kCall && !seen[in.callee()]) Visit(shader, in.callee(), seen, order);
  }
  order.push_back(id);
}

// The functions that the entry point reaches, each after those that it calls.
std::vector<FunctionId> CalleesFirst(const Shader& shader) {
  IdVector<FunctionId, bool> seen(shader.functions.size());
  std::vector<FunctionId> order;
  Visit(shader, shader.entry, seen, order);
  return order;
}

// Of a function with its calls inlined. The sums stop just past their limits.
struct Size {
  uint64_t instructions = 0;
  uint64_t bytes = 0;
  unsigned nesting = 0;

  void Add(uint64_t more_instructions, uint64_t more_bytes) {
    instructions = std::min(instructions + more_instructions, ir::kMaxInstructions + uint64_t{1});
    bytes = std::min(bytes + more_bytes, ir::kMaxMemoryBytes + uint64_t{1});
  }
};

bool FitsWhenInlined(const Shader& shader) {
  IdVector<FunctionId, Size> sizes(shader.functions.size());
  for (const Variable& variable : shader.variables) {
    const ir::Type& type = shader.types[variable.type];
    const bool is_stored = variable.function && variable.function != shader.entry &&
                           variable.initializer && !HasHugeInitializer(shader, variable);
    sizes[variable.function ? variable.function : shader.entry].Add(
        is_stored ? uint64_t{4} * type.scalar_count : 1, type.size);
  }
  for (const FunctionId id : CalleesFirst(shader)) {
    const Function& function = shader.functions[id];
    Size& size = sizes[id];
    size.Add(function.body.size(), 0);
    unsigned depth = id != shader.entry && NeedsEnclosingLoop(function) ? 1 : 0;
    size.nesting = depth;
    for (const Instruction& in : function.body) {
      if (in.op == Op::kIf || in.op == Op::kLoop) size.nesting = std::max(size.nesting, ++depth);
      if (in.op == Op::kEndIf || in.op == Op::kEndLoop) --depth;
      if (in.op != Op::kCall) continue;
      const Size& callee = sizes[in.callee()];
      size.Add(callee.instructions, callee.bytes);
      size.nesting = std::max(size.nesting, depth + callee.nesting);
    }
  }
  const Size& all = sizes[shader.entry];
  return all.instructions <= ir::kMaxInstructions && all.bytes <= ir::kMaxMemoryBytes &&
         all.nesting <= ir::kMaxBlockNesting;
}

// Builds the entry point top down, so each instruction of the result is copied once.
class Inliner {
 public:
  explicit Inliner(Shader& shader)
      : shader_(shader),
        rewriter_(shader, shader.entry),
        locals_(shader.functions.size()),
        current_(shader.variables.size()) {
    for (const VariableId id : shader.variables.ids()) {
      current_[id] = id;
      if (shader.variables[id].function) locals_[shader.variables[id].function].push_back(id);
    }
  }

  void Run() {
    Expand(rewriter_.old(), {});
    rewriter_.Finish();
  }

 private:
  void Expand(const Function& function, std::span<const ValueId> arguments) {
    IdVector<ValueId, bool> is_stepped(function.body.size());
    for (const ValueId id : function.body.ids()) {
      if (function[id].op == Op::kDerefPtrAsArray) is_stepped[function.OperandValue(id, 0)] = true;
    }
    ir::Cloner cloner(function, rewriter_);
    for (const ValueId id : function.body.ids()) {
      const Instruction& in = function[id];
      if (in.op == Op::kCall) {
        std::vector<ValueId> values;
        for (const ir::Operand& value : function.Operands(id)) {
          values.push_back(cloner.Map(value.value));
        }
        Call(in.callee(), values);
      } else if (in.op == Op::kParam) {
        cloner.Replace(id, Argument(arguments[in.index]));
      } else if (in.op == Op::kDerefCast &&
                 function[function.OperandValue(id, 0)].op == Op::kParam) {
        cloner.Replace(id, Cast(in, cloner.Map(function.OperandValue(id, 0)), is_stepped[id]));
      } else {
        const ValueId copy = cloner.Keep(id);
        if (in.op == Op::kDerefVar) rewriter_[copy].index = current_[in.variable()].index();
      }
    }
    cloner.MapPhis();
  }

  void Call(FunctionId callee, std::span<const ValueId> arguments) {
    for (const VariableId id : locals_[callee]) current_[id] = CopyOf(id);
    for (const VariableId id : locals_[callee]) {
      ir::Initializer& initializer = shader_.variables[current_[id]].initializer;
      if (initializer.pointee) initializer.pointee = current_[initializer.pointee];
      if (HasHugeInitializer(shader_, shader_.variables[id])) {
        // The callee's own local is never written, so it serves every call as the source.
        initializer = {};
        shader_.variables[id].function = shader_.entry;
        rewriter_.Copy(rewriter_.DerefVar(current_[id]), rewriter_.DerefVar(id));
      } else if (initializer) {
        LowerInitializer(rewriter_, current_[id]);
      }
    }
    Expand(shader_.functions[callee], arguments);
  }

  VariableId CopyOf(VariableId id) {
    const VariableId copy = shader_.variables.Add(shader_.variables[id]);
    shader_.variables[copy].function = shader_.entry;
    return copy;
  }

  // A parameter may feed a phi, which a deref of these modes may not.
  ValueId Argument(ValueId value) {
    const bool needs_chain =
        IsDeref(rewriter_[value].op) &&
        rewriter_[value].modes.HasAny({Mode::kInput, Mode::kOutput, Mode::kUniform});
    return needs_chain ? rewriter_.Alu(Op::kMov, {value}) : value;
  }

  // A cast that changes nothing goes, so the caller's variable no longer escapes.
  ValueId Cast(const Instruction& cast, ValueId pointer, bool is_stepped) {
    const Instruction& given = rewriter_[pointer];
    if (IsDeref(given.op)) {
      if (given.type == cast.type && given.modes == cast.modes && given.shape == cast.shape &&
          !is_stepped) {
        return pointer;
      }
      if (!given.modes.HasAny(cast.modes)) pointer = rewriter_.Alu(Op::kMov, {pointer});
    }
    return rewriter_.Add(cast, {pointer});
  }

  Shader& shader_;
  Rewriter rewriter_;
  IdVector<FunctionId, std::vector<VariableId>> locals_;
  IdVector<VariableId, VariableId> current_;  // What each variable is in the call at hand.
};

// Registers are declared in the first block.
void HoistRegisters(Shader& shader, FunctionId function) {
  if (!HasOp(shader.functions[function], Op::kDeclReg)) return;
  Rewriter rewriter(shader, function);
  const Function& old = rewriter.old();
  for (const ValueId id : old.body.ids()) {
    if (old[id].op == Op::kDeclReg) rewriter.Keep(id);
  }
  Sweep(rewriter, function, [&](ValueId id) { return old[id].op == Op::kDeclReg; });
}

}  // namespace

bool CanInlineFunctions(const Shader& shader) {
  return shader.functions.size() > 1 && FitsWhenInlined(shader);
}

bool InlineFunctions(Shader& shader) {
  if (!CanInlineFunctions(shader)) return false;
  for (const FunctionId id : CalleesFirst(shader)) {
    if (id != shader.entry) LowerReturns(shader, id);
  }
  Inliner(shader).Run();
  HoistRegisters(shader, shader.entry);
  IdVector<FunctionId, bool> erase(shader.functions.size(), true);
  erase[shader.entry] = false;
  ir::EraseFunctions(shader, erase);
  return true;
}

}  // namespace passdiff::passes::builtin
