#include "fuzz/reduce/values.h"

#include <algorithm>
#include <map>

namespace passdiff::fuzz {
namespace {

using ir::Mode;
using ir::Space;

constexpr uint32_t kNever = UINT32_MAX;

// How many words of each slot the shader declares or reads.
using Extents = std::map<ir::Slot, uint32_t>;

void Extend(Extents& extents, ir::Slot slot, uint32_t bytes) {
  extents[slot] = std::max(extents[slot], (bytes + 3) / 4);
}

void AddDeclaration(Extents& extents, const ir::Decorations& decorations, const ir::Type& type,
                    uint32_t bytes) {
  const auto location = static_cast<uint32_t>(decorations.location);
  switch (decorations.mode) {
    case Mode::kBuffer:
    case Mode::kUniformBuffer:
    case Mode::kGlobal:
      return Extend(extents, {Space::kBuffer, decorations.set, decorations.binding}, bytes);
    case Mode::kPushConstant:
      return Extend(extents, {Space::kPushConstants}, bytes);
    case Mode::kUniform:
      if (decorations.location != ir::kNoLocation)
        Extend(extents, {Space::kUniform, 0, location}, bytes);
      return;
    default:
      break;
  }
  const bool is_fetched = decorations.qualifiers.Has(ir::Qualifier::kFramebufferFetch);
  if (decorations.mode != Mode::kInput && decorations.mode != Mode::kSystemValue && !is_fetched)
    return;
  if (decorations.builtin != ir::Builtin::kNone) {
    return Extend(extents, {Space::kBuiltin, 0, static_cast<uint32_t>(decorations.builtin)}, bytes);
  }
  // No scalar takes more than a location.
  for (uint32_t i = 0; i < type.scalar_count && decorations.location != ir::kNoLocation; ++i) {
    Extend(extents, {is_fetched ? Space::kFramebuffer : Space::kLocation, 0, location + i}, 16);
  }
}

}  // namespace

const interp::Trace& Values::trace() {
  if (trace_) return *trace_;
  const ir::Shader& shader = test_case_->shader;
  trace_ = interp::TraceReference(shader, test_case_->inputs, input_, {.fuel = fuel_});
  for (const ir::Function& function : shader.functions)
    last_steps_.emplace_back(function.body.size(), kNever);
  for (uint32_t i = 0; i < trace_->steps.size(); ++i) {
    last_steps_[trace_->steps[i].function][trace_->steps[i].instruction] = i;
  }
  return *trace_;
}

bool Values::Ran(ir::FunctionId function, ir::ValueId id) {
  trace();
  return last_steps_[function][id] != kNever;
}

Components Values::Of(ir::FunctionId function, ir::ValueId id) {
  Components components = {};
  if (!Ran(function, id)) return components;
  std::ranges::transform(
      trace_->ValuesOf(trace_->steps[last_steps_[function][id]]), components.begin(),
      [](const interp::TracedScalar& scalar) { return scalar.defined ? scalar.bits : 0; });
  return components;
}

std::vector<ir::SlotWords> Values::InputWords() {
  const ir::Shader& shader = test_case_->shader;
  // The last entry is for descriptors.
  std::vector<uint32_t> reached(shader.variables.size() + 1);
  for (const interp::MemoryAccess& access : trace().accesses) {
    uint32_t& end = access.variable ? reached[access.variable.index()] : reached.back();
    if (access.in_bounds) end = std::max(end, access.offset + access.bytes);
  }
  Extents extents;
  for (const ir::VariableId id : shader.variables.ids()) {
    const ir::Variable& variable = shader.variables[id];
    const ir::Type& type = shader.types[variable.type];
    const uint32_t bytes = std::max(type.size, reached[id.index()]);
    AddDeclaration(extents, variable.decorations, type, bytes);
    for (const ir::Decorations& member : variable.members)
      AddDeclaration(extents, member, type, bytes);
  }
  for (const ir::Function& function : shader.functions) {
    for (const ir::Instruction& in : function.body) {
      if (in.op == ir::Op::kResourceIndex)
        Extend(extents, {Space::kBuffer, in.base, in.index}, reached.back());
    }
  }

  const ir::Input& input = test_case_->inputs.vectors[input_];
  for (const ir::SlotWords& given : input.given)
    Extend(extents, given.slot, 4 * given.words.size());
  std::vector<ir::SlotWords> slots;
  for (const auto& [slot, count] : extents) {
    const auto given = std::ranges::find(input.given, slot, &ir::SlotWords::slot);
    ir::SlotWords& words =
        slots.emplace_back(given != input.given.end() ? *given : ir::SlotWords{slot, {}});
    const ir::SeededWords seeded(input.seed, slot);
    while (words.words.size() < count) words.words.push_back(seeded[words.words.size()]);
  }
  return slots;
}

}  // namespace passdiff::fuzz
