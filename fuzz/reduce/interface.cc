// Reductions that give a value the shortest way out of the shader, or into it.
#include <algorithm>
#include <cstring>

#include "fuzz/reduce/reductions.h"

namespace passdiff::fuzz {
namespace {

using ir::Mode;
using ir::Op;
using ir::ValueId;

// A variable on its own takes one deref less, but SPIR-V needs the block.
enum class Wrapping : uint8_t { kNone, kBlock };

// Declares a variable that holds one value, and adds a deref of that value.
ValueId Declare(Patch& patch, Mode mode, uint32_t index, ir::Shape shape, Wrapping wrapping) {
  ir::Shader& shader = patch.shader();
  ir::Variable variable = {.name = ir::kReadOnlyModes.Has(mode) ? "given" : "result",
                           .type = ir::TypeTable::Holding(shape),
                           .decorations = {.mode = mode}};
  if (mode == Mode::kUniform) {
    variable.decorations.location = static_cast<int32_t>(index);
  } else {
    variable.decorations.binding = index;
  }
  if (wrapping == Wrapping::kBlock) {
    variable.type = shader.types.Struct("Block", {{"value", variable.type, true}}, true);
  }
  const ValueId deref = patch.DerefVar(shader.variables.Add(std::move(variable)));
  return wrapping == Wrapping::kBlock ? patch.DerefStruct(deref, 0) : deref;
}

bool IsData(Draft& draft, const Place& place) {
  const Op op = place.in.op;
  return !place.in.shape.empty() && !IsHandle(op) && op != Op::kConst && op != Op::kUndef &&
         draft.values().Ran(place.function_id, place.id);
}

bool WritesOutside(const Place& place) {
  if (place.in.op != Op::kStore && place.in.op != Op::kCopy && place.in.op != Op::kMemcpy)
    return false;
  return place.function[place.operand(0)].modes.HasAny(
      {Mode::kBuffer, Mode::kGlobal, Mode::kOutput});
}

void Observe(Draft& draft, const Place& place, Wrapping wrapping) {
  Patch& patch = draft.patch(place);
  ValueId position = place.id.next();
  while (place.function.body.contains(position) && place.function[position].op == Op::kPhi) {
    position = position.next();
  }
  patch.InsertBefore(position);
  const ValueId value = place.in.shape.bits == 1 ? patch.Convert(Op::kB2I, 32, place.id) : place.id;
  const Mode mode = draft.shader().stage == ir::Stage::kKernel ? Mode::kGlobal : Mode::kBuffer;
  patch.Store(Declare(patch, mode, FreeIndex(draft.shader()), patch[value].shape, wrapping), value);
}

std::vector<uint32_t> WordsOf(ir::Shape shape, const Components& components) {
  const size_t bytes = BytesOf(ir::UnsignedScalar(shape.bits));
  std::vector<uint32_t> words((bytes * shape.components + 3) / 4);
  for (unsigned i = 0; i < shape.components; ++i) {
    std::memcpy(reinterpret_cast<char*>(words.data()) + i * bytes, &components[i], bytes);
  }
  return words;
}

void Feed(Draft& draft, const Place& place, Wrapping wrapping) {
  Patch& patch = draft.patch(place);
  patch.InsertBefore(ValueId(0));
  const bool loose = wrapping == Wrapping::kNone;
  const ir::Slot slot = {loose ? ir::Space::kUniform : ir::Space::kBuffer, 0,
                         FreeIndex(draft.shader())};
  const Mode mode = loose ? Mode::kUniform : Mode::kUniformBuffer;
  patch.Replace(place.id, patch.Load(Declare(patch, mode, slot.index, place.in.shape, wrapping)));
  std::vector<ir::SlotWords>& given = draft.edited().inputs.vectors[0].given;
  std::erase_if(given, [&](const ir::SlotWords& words) { return words.slot == slot; });
  given.push_back({slot, WordsOf(place.in.shape, draft.values().Of(place.function_id, place.id))});
  std::ranges::sort(given, {}, &ir::SlotWords::slot);
}

}  // namespace

// Stores a value to a new buffer as soon as it is there, in place of the shader's last output or of
// all later ones. The earliest value for which that works is the first that is wrong.
void ObserveDirectly(Draft& draft) {
  if (draft.report().kind != FailureKind::kMiscompile) return;
  std::vector<Place> outputs;
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (WritesOutside(place)) outputs.push_back(place);
  });
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (!IsData(draft, place)) return;
    for (const Wrapping wrapping : {Wrapping::kNone, Wrapping::kBlock}) {
      for (const bool only_last : {false, true}) {
        if ((only_last && outputs.size() < 2) || !draft.Take()) continue;
        Observe(draft, place, wrapping);
        for (const Place& output : outputs) {
          const bool is_later = output.function_id != place.function_id || output.id > place.id;
          if (only_last ? &output == &outputs.back() : is_later)
            draft.patch(output).Remove(output.id);
        }
      }
    }
  });
}

// For a value that must not be a constant, such as a dynamic index.
void ReadFromInput(Draft& draft) {
  if (draft.best().inputs.vectors.size() != 1) return;
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    const Op op = place.in.op;
    if (place.in.shape.empty() || IsHandle(op) || op == Op::kConst) return;
    for (const Wrapping wrapping : {Wrapping::kNone, Wrapping::kBlock}) {
      if (draft.Take()) Feed(draft, place, wrapping);
    }
  });
}

}  // namespace passdiff::fuzz
