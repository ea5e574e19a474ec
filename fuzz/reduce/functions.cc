// Reductions of calls and parameters.
#include <map>

#include "fuzz/reduce/reductions.h"
#include "ir/rewriter.h"

namespace passdiff::fuzz {
namespace {

using ir::Op;
using ir::ValueId;

// Gives the caller a local for each of the callee's, and returns which stands for which.
std::map<ir::VariableId, ir::VariableId> CopyLocals(Draft& draft, const Place& call) {
  std::map<ir::VariableId, ir::VariableId> copies;
  ir::IdVector<ir::VariableId, ir::Variable>& variables = draft.edited_shader().variables;
  for (const ir::VariableId id : draft.shader().variables.ids()) {
    ir::Variable local = draft.shader().variables[id];
    if (local.function != call.in.callee()) continue;
    local.function = call.function_id;
    copies[id] = variables.Add(std::move(local));
  }
  for (const auto& [old, copy] : copies) {
    ir::VariableId& pointee = variables[copy].initializer.pointee;
    if (copies.contains(pointee)) pointee = copies.at(pointee);
  }
  return copies;
}

// A return that is not the callee's last instruction becomes the caller's.
void Inline(Draft& draft, const Place& call) {
  const ir::Function& callee = draft.shader().functions[call.in.callee()];
  const std::map<ir::VariableId, ir::VariableId> locals = CopyLocals(draft, call);
  Patch& patch = draft.patch(call);
  patch.InsertBefore(call.id);
  ir::Cloner cloner(callee, patch);
  for (const ValueId id : callee.body.ids()) {
    const ir::Instruction& in = callee[id];
    if (in.op == Op::kParam) {
      cloner.Replace(id, call.operand(in.index));
    } else if (in.op == Op::kDerefVar && locals.contains(in.variable())) {
      cloner.Replace(id, patch.DerefVar(locals.at(in.variable())));
    } else if (in.op != Op::kReturn || id.next() != callee.body.next_id()) {
      cloner.Keep(id);
    }
  }
  cloner.MapPhis();
  patch.Remove(call.id);
}

void EraseParameter(Draft& draft, ir::FunctionId callee, uint32_t parameter) {
  std::vector<ir::Shape>& parameters = draft.edited_shader().functions[callee].parameters;
  parameters.erase(parameters.begin() + parameter);
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (place.in.op == Op::kCall && place.in.callee() == callee) {
      const std::span<const ir::Operand> old = place.function.Operands(place.id);
      std::vector<ir::Operand> arguments(old.begin(), old.end());
      arguments.erase(arguments.begin() + parameter);
      draft.patch(place).SetOperands(place.id, arguments);
    } else if (place.in.op == Op::kParam && place.function_id == callee) {
      if (place.in.index == parameter) draft.patch(place).Remove(place.id);
      if (place.in.index > parameter) --draft.patch(place)[place.id].index;
    }
  });
}

}  // namespace

void InlineCall(Draft& draft) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (place.in.op == Op::kCall && draft.Take()) Inline(draft, place);
  });
}

void DropParameter(Draft& draft) {
  for (const ir::FunctionId id : draft.shader().functions.ids()) {
    for (uint32_t i = 0; i < draft.shader().functions[id].parameters.size(); ++i) {
      if (draft.Take()) EraseParameter(draft, id, i);
    }
  }
}

}  // namespace passdiff::fuzz
