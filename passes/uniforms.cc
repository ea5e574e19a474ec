#include "passes/uniforms.h"

#include <algorithm>

namespace passdiff::passes {

ComponentCounter::ComponentCounter(const ir::TypeTable& types) : types_(types) {
  for (const ir::TypeId id : types.own_ids()) counts_.push_back(Measure(id));
}

ComponentCounter::Count ComponentCounter::Of(ir::TypeId id) const {
  const ir::Type& type = types_[id];
  if (!type.is_leaf()) return counts_[id.index() - ir::TypeTable::kFirstOwnId];
  const unsigned bytes = BytesOf(type.scalar);
  return {uint64_t{type.length} * (bytes == 8 ? 2 : 1), bytes < 4};
}

uint64_t ComponentCounter::InUse(const ir::Shader& shader) const {
  uint64_t sum = 0;
  for (const ir::Variable& variable : shader.variables) {
    if (variable.mode() == ir::Mode::kUniform) sum += Of(variable.type).components;
  }
  return sum;
}

ComponentCounter::Count ComponentCounter::Measure(ir::TypeId id) const {
  const ir::Type& type = types_[id];
  if (type.is_leaf()) return Of(id);
  if (!type.is_struct()) {
    const Count element = Of(type.element);
    return {element.components * type.length, element.has_narrow_scalars};
  }
  Count sum;
  for (const ir::Member& member : types_.Members(id)) {
    sum.components += Of(member.type).components;
    sum.has_narrow_scalars |= Of(member.type).has_narrow_scalars;
  }
  return sum;
}

uint64_t CountUniformComponents(const ir::Shader& shader) {
  return ComponentCounter(shader.types).InUse(shader);
}

size_t CountVisibleUniforms(const ir::Shader& shader) {
  return std::ranges::count_if(shader.variables, [](const ir::Variable& variable) {
    return variable.mode() == ir::Mode::kUniform &&
           !(variable.initializer && variable.decorations.qualifiers.HasAll(
                                         {ir::Qualifier::kHidden, ir::Qualifier::kReadOnly}));
  });
}

}  // namespace passdiff::passes
