// Reductions of scalars and vectors. Types and values must agree, so each changes all of a kind.
#include "fuzz/reduce/reductions.h"
#include "fuzz/reduce/type_change.h"

namespace passdiff::fuzz {
namespace {

using ir::Op;

// Each old position that stays.
std::vector<unsigned> KeptComponents(const TypeChange& change) {
  std::vector<unsigned> kept;
  for (unsigned i = 0; i < change.vector_width; ++i) {
    if (!change.Drops(i)) kept.push_back(i);
  }
  return kept;
}

void NarrowArithmetic(Patch& patch, const Place& place, const TypeChange& change) {
  const std::span<const ir::Operand> old = place.function.Operands(place.id);
  const bool narrows = place.in.shape.components == change.vector_width;
  const std::vector<unsigned> kept = KeptComponents(change);
  std::vector<ir::Operand> operands;
  for (unsigned i = 0; i < old.size(); ++i) {
    if (narrows && place.in.op == Op::kVec && change.Drops(i)) continue;
    ir::Operand& operand = operands.emplace_back(old[i]);
    for (unsigned j = 0; narrows && place.in.op != Op::kVec && j < kept.size(); ++j) {
      operand.swizzle.Set(j, old[i].swizzle[kept[j]]);
    }
    if (place.function[operand.value].shape.components != change.vector_width) continue;
    for (unsigned j = 0; j < change.vector_width || j < place.in.shape.components; ++j) {
      const unsigned component = operand.swizzle[j];
      operand.swizzle.Set(j, change.Drops(component) ? 0 : change.Renumber(component));
    }
  }
  patch.SetOperands(place.id, operands);
  if (place.in.op == Op::kVec && operands.size() == 1) patch[place.id].op = Op::kMov;
}

void NarrowInstruction(Patch& patch, const Place& place, const TypeChange& change) {
  const std::vector<unsigned> kept = KeptComponents(change);
  if (IsAlu(place.in.op)) NarrowArithmetic(patch, place, change);
  if (place.in.write_mask != 0 &&
      place.function[place.operand(1)].shape.components == change.vector_width) {
    uint16_t mask = 0;
    for (unsigned j = 0; j < kept.size(); ++j) mask |= (place.in.write_mask >> kept[j] & 1) << j;
    patch[place.id].write_mask = mask;
    if (mask == 0) patch.Remove(place.id);
  }
  if (place.in.shape.components != change.vector_width) return;
  patch[place.id].shape.components = static_cast<uint8_t>(kept.size());
  if (place.in.op != Op::kConst) return;
  std::vector<uint64_t>& literals = patch.function().literals;
  patch[place.id].index = static_cast<uint32_t>(literals.size());
  for (const unsigned i : kept) literals.push_back(place.function.Literals(place.id)[i]);
}

void NarrowVectors(Draft& draft, const TypeChange& change) {
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    NarrowInstruction(draft.patch(place), place, change);
  });
  for (ir::Function& function : draft.edited_shader().functions) {
    for (ir::Shape& shape : function.parameters) {
      if (shape.components == change.vector_width)
        shape.components = change.Renumber(shape.components);
    }
  }
  ChangeTypes(draft, change);
}

// Gives every value of that width 32 bits. A conversion that has nothing left to do is a move.
void ChangeWidth(Draft& draft, unsigned bits) {
  const auto changed = [&](unsigned old) { return old == bits ? 32 : old; };
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    ir::Instruction& in = draft.patch(place)[place.id];
    in.shape.bits = changed(in.shape.bits);
    const bool only_resizes = in.op == Op::kU2U || in.op == Op::kI2I || in.op == Op::kF2F ||
                              in.op == Op::kB2B || in.op == Op::kB2I;
    if (only_resizes && changed(place.function[place.operand(0)].shape.bits) == in.shape.bits) {
      in.op = Op::kMov;
      in.exact = false;
    }
  });
  for (ir::Function& function : draft.edited_shader().functions) {
    for (ir::Shape& shape : function.parameters) shape.bits = changed(shape.bits);
  }
}

uint32_t WidthsInUse(const ir::Shader& shader) {
  uint32_t widths = 0;
  const auto add = [&](ir::TypeId type) {
    ForEachLeafType(shader.types, type, [&](const ir::Type& leaf) { widths |= 1U << leaf.length; });
  };
  for (const ir::Variable& variable : shader.variables) add(variable.type);
  ForEachInstruction(shader, [&](const Place& place) {
    if (place.in.type) add(place.in.type);
    widths |= 1U << place.in.shape.components;
  });
  return widths;
}

}  // namespace

void ShrinkVectors(Draft& draft) {
  const uint32_t widths = WidthsInUse(draft.shader());
  for (uint32_t width = ir::kMaxComponents; width > 1; --width) {
    if ((widths >> width & 1) == 0) continue;
    for (uint32_t left = 1; left < width; ++left) {
      // The components that go are one run, which starts at any of the places.
      for (uint32_t begin = 0; begin <= left && ir::IsValidWidth(left); ++begin) {
        if (!draft.Take()) continue;
        NarrowVectors(draft, {.vector_width = width,
                              .drop_begin = begin,
                              .drop_end = begin + width - left,
                              .unwrap = left == 1});
      }
    }
  }
}

void SimplifyScalars(Draft& draft) {
  for (const ir::Scalar scalar : {ir::Scalar::kI32, ir::Scalar::kF32}) {
    if (draft.Take()) ChangeTypes(draft, {.scalar = scalar});
  }
  for (const unsigned bits : {1, 8, 16, 64}) {
    // A kernel's pointers narrow only with its stage: passes build theirs at the stage's width.
    if (bits == draft.shader().pointer_bits() || !draft.Take()) continue;
    ChangeWidth(draft, bits);
    ChangeTypes(draft, {.scalar_bits = bits, .layout = TypeChange::Layout::kTight});
  }
}

void UseComputeStage(Draft& draft) {
  const ir::Stage stage = draft.shader().stage;
  if (stage == ir::Stage::kCompute || !draft.Take()) return;
  draft.edited_shader().stage = ir::Stage::kCompute;
  if (stage != ir::Stage::kKernel) return;
  ChangeWidth(draft, 64);
  ChangeTypes(draft, {.scalar_bits = 64});
  for (ir::Variable& variable : draft.edited_shader().variables) {
    if (variable.mode() == ir::Mode::kGlobal) variable.decorations.mode = ir::Mode::kBuffer;
  }
}

}  // namespace passdiff::fuzz
