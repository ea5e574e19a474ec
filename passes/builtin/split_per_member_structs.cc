// Gives each member of a per-member block a variable, with that member's own decorations.
//
//   output {vec4 a: location 0,             output vec4[2] "block[*].a": location 0
//           S    b: location 2}[2] block => output S[2] "block[*].b": location 2
//   store block[i].b.x, v                   store "block[*].b"[i].x, v
//
// Only the outermost struct is split. A block that escapes stays.
#include "passes/builtin/edit/split_variables.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

// Whether a variable with the member's decorations allows all that is done to the block.
bool CanStandAlone(const ir::TypeTable& types, const Variable& block, const VariableUsage& usage,
                   uint32_t member) {
  const ir::Decorations& decorations = block.members[member];
  const Mode mode = decorations.mode;
  if (decorations.qualifiers.Has(ir::Qualifier::kCompact)) {
    const ir::Type& type = types[types.Child(types.WithoutArrays(block.type), member)];
    const bool is_scalar_array = types[block.type].is_struct() && type.is_array() &&
                                 types[type.element].kind == ir::TypeKind::kScalar;
    if (!is_scalar_array) return false;
  }
  return ir::kInterfaceModes.Has(mode) && (!usage.is_written || mode == Mode::kOutput) &&
         (!usage.is_interpolated || mode == Mode::kInput) &&
         (!usage.has_component_deref || ir::kComponentIndexableModes.Has(mode));
}

Splits ChooseSplits(const Shader& shader, const Usage& usage) {
  Splits splits(shader.variables.size());
  for (const VariableId id : splits.ids()) {
    const Variable& variable = shader.variables[id];
    bool qualifies = !variable.members.empty() && ir::kInterfaceModes.Has(variable.mode()) &&
                     MaySplit(usage[id]);
    for (uint32_t i = 0; qualifies && i < variable.members.size(); ++i) {
      qualifies = CanStandAlone(shader.types, variable, usage[id], i);
    }
    if (qualifies) splits[id].struct_depth = CountArrayLevels(shader.types, variable.type) + 1;
  }
  return splits;
}

}  // namespace

bool CanSplitPerMemberStructs(const Shader& shader) {
  return AnyOf(ChooseSplits(shader, Usage(shader)));
}

bool SplitPerMemberStructs(Shader& shader) {
  const Usage usage(shader);
  return SplitVariables(shader, usage, ChooseSplits(shader, usage));
}

}  // namespace passdiff::passes::builtin
