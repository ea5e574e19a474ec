#include "fuzz/triage/ablation.h"

#include "fuzz/reduce/constructs.h"
#include "fuzz/reduce/draft.h"
#include "fuzz/triage/traits.h"
#include "ir/edit.h"

namespace passdiff::fuzz {
namespace {

using ir::Op;
using enum Trait;

// Weakens an instruction or a variable where that is enough, and so keeps more of the case.
bool Weaken(ir::AccessFlags& access, size_t trait) {
  if (trait == TraitOf(kVolatile)) access -= ir::Access::kVolatile;
  if (trait == TraitOf(kAccessQualifier)) access = access & ir::Access::kVolatile;
  return trait == TraitOf(kVolatile) || trait == TraitOf(kAccessQualifier);
}

void AblateInstruction(Draft& draft, const Place& place, size_t trait) {
  Patch& patch = draft.patch(place);
  if (Weaken(patch[place.id].access, trait)) {
    Weaken(patch[place.id].source_access, trait);
  } else if (trait == TraitOf(kDynamicIndex)) {
    const ir::ValueId index = patch.ConstantFor(place.operand(1));
    patch.function().Operands(place.id)[1].value = index;
  } else {
    patch.Remove(place.id);
  }
}

void RemoveConstructs(Draft& draft, Op marker) {
  ForEachConstruct(draft.shader(), [&](const ConstructPlace& place) {
    if (place.function[place.open].op == marker ||
        (place.middle && place.function[place.middle].op == marker)) {
      draft.patch(place.function_id).Remove(place.open, place.close);
    }
  });
}

}  // namespace

ir::Case Ablate(const ir::Case& test_case, uint32_t input, uint64_t fuel, size_t trait) {
  const ir::Shader& shader = test_case.shader;
  Values values(test_case, input, fuel);
  const Report report;
  ir::Case ablated;
  Draft draft(test_case, report, values, {0, UINT32_MAX}, ablated);
  draft.Take();
  if (trait == TraitOf(kAliased)) ablated.inputs.aliases.clear();
  ir::IdVector<ir::VariableId, bool> erase(shader.variables.size());
  for (const ir::VariableId id : erase.ids()) {
    ir::Variable& variable = ablated.shader.variables[id];
    erase[id] = TraitsOf(shader, variable)[trait] && !Weaken(variable.decorations.access, trait);
  }
  for (ir::Variable& variable : ablated.shader.variables) {
    if (variable.initializer.pointee && erase[variable.initializer.pointee])
      variable.initializer = {};
  }
  ForEachInstruction(shader, [&](const Place& place) {
    if (place.in.op == Op::kDerefVar && erase[place.in.variable()]) {
      draft.patch(place).Remove(place.id);
    } else if (TraitsOf(shader.types, place)[trait]) {
      AblateInstruction(draft, place, trait);
    }
  });
  for (const Op marker : {Op::kIf, Op::kLoop, Op::kContinuing}) {
    if (trait == TraitOf(marker)) RemoveConstructs(draft, marker);
  }
  draft.Finish();
  EraseVariables(ablated.shader, erase);
  return ablated;
}

}  // namespace passdiff::fuzz
