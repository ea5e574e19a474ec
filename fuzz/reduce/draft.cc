#include "fuzz/reduce/draft.h"

#include <algorithm>

namespace passdiff::fuzz {
namespace {

using ir::Op;

// The deref keeps its type if its parent has no such child, and the verifier then refuses it.
void RetypeBelow(const ir::TypeTable& types, const ir::Instruction& parent, ir::Instruction& in) {
  in.modes = parent.modes;
  if (in.op == Op::kDerefPtrAsArray) {
    in.type = parent.type;
    return;
  }
  const ir::Type& type = types[parent.type];
  const bool is_member = in.op == Op::kDerefStruct;
  if (is_member ? type.is_struct() && in.index < type.length : bool{type.element}) {
    in.type = types.Child(parent.type, in.index);
  }
}

void Retype(const ir::Shader& shader, ir::Function& function) {
  ir::IdVector<ir::ValueId, ir::Modes> old_modes(function.body.size());
  for (const ir::ValueId id : function.body.ids()) {
    ir::Instruction& in = function[id];
    if (!IsDeref(in.op)) continue;
    old_modes[id] = in.modes;
    if (in.op == Op::kDerefVar) {
      in.type = shader.variables[in.variable()].type;
      in.modes = shader.variables[in.variable()].mode();
      continue;
    }
    const ir::ValueId parent = function.OperandValue(id, 0);
    if (!parent || !IsDeref(function[parent].op)) continue;
    if (in.op != Op::kDerefCast) {
      RetypeBelow(shader.types, function[parent], in);
    } else if (in.modes == old_modes[parent] || !in.modes.HasAny(function[parent].modes)) {
      in.modes = function[parent].modes;
    }
  }
}

}  // namespace

uint32_t FreeIndex(const ir::Shader& shader) {
  std::vector<uint32_t> used;
  for (const ir::Variable& variable : shader.variables) {
    if (ir::kTemporaryModes.Has(variable.mode())) continue;
    const bool has_location = variable.decorations.location != ir::kNoLocation;
    used.push_back(has_location ? variable.decorations.location : variable.decorations.binding);
  }
  ForEachInstruction(shader, [&](const Place& place) {
    if (place.in.op == Op::kResourceIndex) used.push_back(place.in.index);
  });
  uint32_t index = 0;
  while (std::ranges::count(used, index) != 0) ++index;
  return index;
}

bool Draft::Take() {
  const uint32_t position = opportunities_++;
  if (position < chunk_.begin || position >= chunk_.end) return false;
  if (position == chunk_.begin) *copy_ = *best_;
  return true;
}

Patch& Draft::patch(ir::FunctionId function) {
  patches_.resize(shader().functions.size());
  std::optional<Patch>& patch = patches_[function.index()];
  if (!patch) patch.emplace(edited_shader(), function, *values_);
  return *patch;
}

void Draft::Finish() {
  for (std::optional<Patch>& patch : patches_) {
    if (patch) patch->Finish();
  }
  patches_.clear();
  for (ir::Function& function : edited_shader().functions) Retype(edited_shader(), function);
}

}  // namespace passdiff::fuzz
