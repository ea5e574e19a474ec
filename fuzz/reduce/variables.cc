// Reductions of variables: which there are, where they live, and what they declare.
#include "fuzz/reduce/reductions.h"

namespace passdiff::fuzz {
namespace {

using ir::Mode;
using ir::Op;
using ir::VariableId;

template <typename Visit>
void ForEachDerefOf(const ir::Shader& shader, VariableId variable, const Visit& visit) {
  ForEachInstruction(shader, [&](const Place& place) {
    if (place.in.op == Op::kDerefVar && place.in.variable() == variable) visit(place);
  });
}

std::vector<Mode> PlainerModes(Mode mode) {
  if (mode == Mode::kFunction) return {};
  if (mode == Mode::kPrivate || mode == Mode::kUniform) return {Mode::kFunction};
  const Mode plainest = ir::kReadOnlyModes.Has(mode) ? Mode::kUniform : Mode::kBuffer;
  return {Mode::kFunction, Mode::kPrivate, plainest};
}

// A local goes to the last function that names it, and fails to verify if another does too.
void ChangeMode(Draft& draft, VariableId id, Mode mode) {
  ir::Variable& variable = draft.edited_shader().variables[id];
  variable.decorations = {.mode = mode};
  variable.members.clear();
  if (mode == Mode::kUniform)
    variable.decorations.location = static_cast<int32_t>(FreeIndex(draft.shader()));
  if (mode == Mode::kBuffer) variable.decorations.binding = FreeIndex(draft.shader());
  if (mode != Mode::kFunction) return;
  variable.function = draft.shader().entry;
  ForEachDerefOf(draft.shader(), id,
                 [&](const Place& place) { variable.function = place.function_id; });
}

// `edited` gives the copy of `old`.
template <typename Edited>
void Simplify(Draft& draft, const ir::Decorations& old, const Edited& edited) {
  for (const ir::Qualifier qualifier : old.qualifiers) {
    if (draft.Take()) edited().qualifiers -= qualifier;
  }
  for (const ir::Access access : old.access) {
    if (draft.Take()) edited().access -= access;
  }
  if (old.interpolation != ir::Interpolation::kNone && draft.Take()) edited().interpolation = {};
  if (old.component != 0 && draft.Take()) edited().component = 0;
  if (old.set != 0 && draft.Take()) edited().set = 0;
  if (old.builtin != ir::Builtin::kNone && draft.Take()) {
    edited().builtin = ir::Builtin::kNone;
    edited().location = static_cast<int32_t>(FreeIndex(draft.shader()));
  }
}

}  // namespace

// With all their accesses. Most of a case has to do with other variables than the failure has.
void DropVariables(Draft& draft) {
  ir::IdVector<VariableId, bool> drop(draft.shader().variables.size());
  for (const VariableId id : drop.ids()) drop[id] = draft.Take();
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (place.in.op == Op::kDerefVar && drop[place.in.variable()])
      draft.patch(place).Remove(place.id);
  });
}

// In place of the casts of one descriptor.
void DeclareBuffer(Draft& draft) {
  const auto descriptor_of = [](const Place& place) -> const ir::Instruction* {
    if (place.in.op != Op::kDerefCast) return nullptr;
    ir::ValueId source = place.operand(0);
    if (place.function[source].op == Op::kLoadDescriptor)
      source = place.function.OperandValue(source, 0);
    return place.function[source].op == Op::kResourceIndex ? &place.function[source] : nullptr;
  };
  ForEachInstruction(draft.shader(), [&](const Place& first) {
    const ir::Instruction* descriptor = descriptor_of(first);
    if (descriptor == nullptr || !draft.Take()) return;
    const VariableId variable =
        draft.edited_shader().variables.Add({.name = "data",
                                             .type = first.in.type,
                                             .decorations = {.mode = descriptor->modes.first(),
                                                             .set = descriptor->base,
                                                             .binding = descriptor->index}});
    ForEachInstruction(draft.shader(), [&](const Place& place) {
      const ir::Instruction* other = descriptor_of(place);
      if (other == nullptr || other->index != descriptor->index || place.in.type != first.in.type)
        return;
      Patch& patch = draft.patch(place);
      patch.InsertBefore(place.id);
      patch.Replace(place.id, patch.DerefVar(variable));
    });
  });
}

void MergeVariables(Draft& draft) {
  constexpr uint32_t kFarthest = 16;  // Keeps the number of opportunities linear.
  const auto& variables = draft.shader().variables;
  for (const VariableId from : variables.ids()) {
    const uint32_t first = from.index() - std::min(from.index(), kFarthest);
    const size_t end = std::min<size_t>(from.index() + kFarthest, variables.size());
    for (const VariableId to : ir::IdRange<VariableId>{VariableId(first), VariableId(end)}) {
      if (to == from || variables[to].type != variables[from].type || !draft.Take()) continue;
      ForEachDerefOf(draft.shader(), from,
                     [&](const Place& place) { draft.patch(place)[place.id].index = to.index(); });
    }
  }
}

void SimplifyMode(Draft& draft) {
  for (const VariableId id : draft.shader().variables.ids()) {
    for (const Mode mode : PlainerModes(draft.shader().variables[id].mode())) {
      if (draft.Take()) ChangeMode(draft, id, mode);
    }
  }
}

void SimplifyDecorations(Draft& draft) {
  for (const VariableId id : draft.shader().variables.ids()) {
    const ir::Variable& old = draft.shader().variables[id];
    const auto edited = [&]() -> ir::Variable& { return draft.edited_shader().variables[id]; };
    Simplify(draft, old.decorations, [&]() -> ir::Decorations& { return edited().decorations; });
    for (size_t i = 0; i < old.members.size(); ++i) {
      Simplify(draft, old.members[i], [&]() -> ir::Decorations& { return edited().members[i]; });
    }
    if (!old.members.empty() && draft.Take()) {
      edited().decorations = edited().members[0];
      edited().members.clear();
    }
  }
}

void SimplifyInitializer(Draft& draft) {
  using Kind = ir::Initializer::Kind;
  for (const VariableId id : draft.shader().variables.ids()) {
    for (const Kind kind : {Kind::kNone, Kind::kNull}) {
      if (kind < draft.shader().variables[id].initializer.kind && draft.Take()) {
        draft.edited_shader().variables[id].initializer = {.kind = kind};
      }
    }
  }
}

}  // namespace passdiff::fuzz
