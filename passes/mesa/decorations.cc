#include "passes/mesa/decorations.h"

#include <algorithm>
#include <array>
#include <string>

#include "ir/names.h"
#include "passes/mesa/mapping.h"
#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {
namespace {

using ir::Builtin;
using ir::Mode;
using ir::Qualifier;

// NIR numbers builtins and locations together, in one of several enumerations.
enum class Numbering : uint8_t { kAttribute, kVertexOutput, kFragmentInput, kResult, kSystemValue };

struct BuiltinSlot {
  Builtin builtin;
  Numbering numbering;
  int slot;
};

constexpr auto kBuiltinSlots = std::to_array<BuiltinSlot>({
    {Builtin::kPosition, Numbering::kVertexOutput, VARYING_SLOT_POS},
    {Builtin::kPointSize, Numbering::kVertexOutput, VARYING_SLOT_PSIZ},
    {Builtin::kClipDistance, Numbering::kVertexOutput, VARYING_SLOT_CLIP_DIST0},
    {Builtin::kCullDistance, Numbering::kVertexOutput, VARYING_SLOT_CULL_DIST0},
    {Builtin::kLayer, Numbering::kVertexOutput, VARYING_SLOT_LAYER},
    {Builtin::kViewportIndex, Numbering::kVertexOutput, VARYING_SLOT_VIEWPORT},
    {Builtin::kFragCoord, Numbering::kFragmentInput, VARYING_SLOT_POS},
    {Builtin::kPointCoord, Numbering::kFragmentInput, VARYING_SLOT_PNTC},
    {Builtin::kFrontFacing, Numbering::kFragmentInput, VARYING_SLOT_FACE},
    {Builtin::kClipDistance, Numbering::kFragmentInput, VARYING_SLOT_CLIP_DIST0},
    {Builtin::kCullDistance, Numbering::kFragmentInput, VARYING_SLOT_CULL_DIST0},
    {Builtin::kLayer, Numbering::kFragmentInput, VARYING_SLOT_LAYER},
    {Builtin::kViewportIndex, Numbering::kFragmentInput, VARYING_SLOT_VIEWPORT},
    {Builtin::kPrimitiveId, Numbering::kFragmentInput, VARYING_SLOT_PRIMITIVE_ID},
    {Builtin::kViewIndex, Numbering::kFragmentInput, VARYING_SLOT_VIEW_INDEX},
    {Builtin::kFragDepth, Numbering::kResult, FRAG_RESULT_DEPTH},
    {Builtin::kSampleMask, Numbering::kResult, FRAG_RESULT_SAMPLE_MASK},
    {Builtin::kLayer, Numbering::kSystemValue, SYSTEM_VALUE_LAYER_ID},
    {Builtin::kPrimitiveId, Numbering::kSystemValue, SYSTEM_VALUE_PRIMITIVE_ID},
    {Builtin::kFragCoord, Numbering::kSystemValue, SYSTEM_VALUE_FRAG_COORD},
    {Builtin::kPointCoord, Numbering::kSystemValue, SYSTEM_VALUE_POINT_COORD},
    {Builtin::kFrontFacing, Numbering::kSystemValue, SYSTEM_VALUE_FRONT_FACE},
    {Builtin::kSampleId, Numbering::kSystemValue, SYSTEM_VALUE_SAMPLE_ID},
    {Builtin::kSamplePosition, Numbering::kSystemValue, SYSTEM_VALUE_SAMPLE_POS},
    {Builtin::kSampleMask, Numbering::kSystemValue, SYSTEM_VALUE_SAMPLE_MASK_IN},
    {Builtin::kHelperInvocation, Numbering::kSystemValue, SYSTEM_VALUE_HELPER_INVOCATION},
    {Builtin::kVertexIndex, Numbering::kSystemValue, SYSTEM_VALUE_VERTEX_ID},
    {Builtin::kInstanceIndex, Numbering::kSystemValue, SYSTEM_VALUE_INSTANCE_INDEX},
    {Builtin::kBaseVertex, Numbering::kSystemValue, SYSTEM_VALUE_FIRST_VERTEX},
    {Builtin::kBaseInstance, Numbering::kSystemValue, SYSTEM_VALUE_BASE_INSTANCE},
    {Builtin::kDrawIndex, Numbering::kSystemValue, SYSTEM_VALUE_DRAW_ID},
    {Builtin::kViewIndex, Numbering::kSystemValue, SYSTEM_VALUE_VIEW_INDEX},
    {Builtin::kLocalInvocationId, Numbering::kSystemValue, SYSTEM_VALUE_LOCAL_INVOCATION_ID},
    {Builtin::kLocalInvocationIndex, Numbering::kSystemValue, SYSTEM_VALUE_LOCAL_INVOCATION_INDEX},
    {Builtin::kGlobalInvocationId, Numbering::kSystemValue, SYSTEM_VALUE_GLOBAL_INVOCATION_ID},
    {Builtin::kWorkgroupId, Numbering::kSystemValue, SYSTEM_VALUE_WORKGROUP_ID},
    {Builtin::kNumWorkgroups, Numbering::kSystemValue, SYSTEM_VALUE_NUM_WORKGROUPS},
    {Builtin::kSubgroupSize, Numbering::kSystemValue, SYSTEM_VALUE_SUBGROUP_SIZE},
    {Builtin::kSubgroupInvocation, Numbering::kSystemValue, SYSTEM_VALUE_SUBGROUP_INVOCATION},
});

static_assert(static_cast<int>(ir::Interpolation::kFlat) == INTERP_MODE_FLAT &&
              static_cast<int>(ir::Interpolation::kExplicit) == INTERP_MODE_EXPLICIT);

Numbering NumberingOf(Mode mode, ir::Stage stage) {
  if (mode == Mode::kSystemValue) return Numbering::kSystemValue;
  if (stage == ir::Stage::kFragment) {
    return mode == Mode::kInput ? Numbering::kFragmentInput : Numbering::kResult;
  }
  return mode == Mode::kInput ? Numbering::kAttribute : Numbering::kVertexOutput;
}

int SlotOfLocationZero(Numbering numbering) {
  switch (numbering) {
    case Numbering::kAttribute:
      return VERT_ATTRIB_GENERIC0;
    case Numbering::kResult:
      return FRAG_RESULT_DATA0;
    case Numbering::kSystemValue:
      return SYSTEM_VALUE_MAX;
    default:
      return VARYING_SLOT_VAR0;
  }
}

int SlotOf(const ir::Decorations& decorations, ir::Stage stage) {
  const Numbering numbering = NumberingOf(decorations.mode, stage);
  if (decorations.builtin == Builtin::kNone) {
    if (decorations.location == ir::kNoLocation) return -1;
    return SlotOfLocationZero(numbering) + decorations.location;
  }
  for (const BuiltinSlot& row : kBuiltinSlots) {
    if (row.builtin == decorations.builtin && row.numbering == numbering) return row.slot;
  }
  Unsupported("in this stage and mode, NIR lacks the builtin", NameOf(decorations.builtin));
}

const char* NameOfSlot(Numbering numbering, int slot, ir::Stage stage) {
  switch (numbering) {
    case Numbering::kAttribute:
      return gl_vert_attrib_name(static_cast<gl_vert_attrib>(slot));
    case Numbering::kResult:
      return gl_frag_result_name(static_cast<gl_frag_result>(slot));
    case Numbering::kSystemValue:
      return gl_system_value_name(static_cast<gl_system_value>(slot));
    default:
      return gl_varying_slot_name_for_stage(static_cast<gl_varying_slot>(slot), ToNir(stage));
  }
}

void ReadSlot(int slot, ir::Stage stage, ir::Decorations& decorations) {
  if (slot < 0) return;
  const Numbering numbering = NumberingOf(decorations.mode, stage);
  if (slot >= SlotOfLocationZero(numbering)) {
    decorations.location = slot - SlotOfLocationZero(numbering);
    return;
  }
  for (const BuiltinSlot& row : kBuiltinSlots) {
    if (row.slot != slot || row.numbering != numbering) continue;
    decorations.builtin = row.builtin;
    return;
  }
  const char* name = NameOfSlot(numbering, slot, stage);
  Unsupported("the builtin", name != nullptr ? name : std::to_string(slot));
}

}  // namespace

void LoadDecorations(const ir::Decorations& decorations, ir::Stage stage, NirVariableData& data) {
  const ir::Qualifiers qualifiers = decorations.qualifiers;
  data.mode = ToNir(decorations.mode);
  data.access = ToNir(decorations.access);
  data.descriptor_set = decorations.set;
  data.binding = decorations.binding;
  data.read_only = qualifiers.Has(Qualifier::kReadOnly);
  data.how_declared =
      qualifiers.Has(Qualifier::kHidden) ? nir_var_hidden : nir_var_declared_normally;
  data.centroid = qualifiers.Has(Qualifier::kCentroid);
  data.sample = qualifiers.Has(Qualifier::kSample);
  data.invariant = qualifiers.Has(Qualifier::kInvariant);
  data.compact = qualifiers.Has(Qualifier::kCompact);
  data.fb_fetch_output = qualifiers.Has(Qualifier::kFramebufferFetch);
  SetAliased(data, qualifiers.Has(Qualifier::kAliased));
  data.interpolation = static_cast<unsigned>(decorations.interpolation);
  data.location_frac = decorations.component;
  data.explicit_location = decorations.location != ir::kNoLocation;
  if (ir::kInterfaceModes.Has(decorations.mode)) data.location = SlotOf(decorations, stage);
  if (decorations.mode == Mode::kUniform) data.location = decorations.location;
}

ir::Decorations ReadDecorations(const NirVariableData& data, ir::Stage stage) {
  const ir::Modes modes = ModesFromNir(data.mode);
  if (modes.size() != 1) {
    FailGuard({.kind = Problem::Kind::kInvalidIr, .site = "a variable must have one mode"});
  }
  ir::Decorations decorations{.mode = modes.first(),
                              .access = AccessFromNir(data.access),
                              .set = data.descriptor_set,
                              .binding = data.binding};
  const auto read = [&](bool flag, Qualifier qualifier) {
    if (flag) decorations.qualifiers |= qualifier;
  };
  const bool is_hidden = data.how_declared == nir_var_hidden;
  read(data.read_only, Qualifier::kReadOnly);
  read(is_hidden, Qualifier::kHidden);
  // A pass leaves a new uniform's location at 0, for the linker to assign.
  if (decorations.mode == Mode::kUniform && (data.explicit_location || !is_hidden)) {
    decorations.location = data.location;
  }
  if (!ir::kInterfaceModes.Has(decorations.mode)) return decorations;

  if (data.index != 0) Unsupported("an output for dual-source blending");
  read(data.centroid, Qualifier::kCentroid);
  read(data.sample, Qualifier::kSample);
  read(data.invariant, Qualifier::kInvariant);
  read(data.compact, Qualifier::kCompact);
  read(data.fb_fetch_output, Qualifier::kFramebufferFetch);
  decorations.interpolation = static_cast<ir::Interpolation>(data.interpolation);
  decorations.component = data.location_frac;
  ReadSlot(data.location, stage, decorations);
  return decorations;
}

bool IsKnownSystemValue(int slot) {
  return std::ranges::any_of(kBuiltinSlots, [&](const BuiltinSlot& row) {
    return row.numbering == Numbering::kSystemValue && row.slot == slot;
  });
}

}  // namespace passdiff::passes::mesa
