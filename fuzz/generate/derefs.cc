#include "fuzz/generate/derefs.h"

#include "fuzz/generate/values.h"

namespace passdiff::fuzz::generate {
namespace {

enum class Step : uint8_t { kVariable, kConstant, kDynamic, kWildcard };

uint64_t KeyOf(Step step, uint32_t parent, uint32_t child) {
  static_assert(ir::kMaxInstructions < 1 << 30);
  return (uint64_t{parent} << 2 | static_cast<uint64_t>(step)) << 32 | child;
}

}  // namespace

ValueId DerefVariable(Scene& scene, ir::VariableId variable, bool reuse) {
  DerefCache& derefs = scene.frame().derefs;
  const uint64_t key = KeyOf(Step::kVariable, 0, variable.index());
  if (const ValueId found = reuse ? derefs.Find(key) : ValueId()) return found;
  return derefs.Add(key, scene.builder().DerefVar(variable));
}

ValueId DerefBelow(Scene& scene, ValueId parent, const Index& index, bool reuse) {
  DerefCache& derefs = scene.frame().derefs;
  const uint64_t key = index.is_wildcard ? KeyOf(Step::kWildcard, parent.index(), 0)
                       : index.value ? KeyOf(Step::kDynamic, parent.index(), index.value.index())
                                     : KeyOf(Step::kConstant, parent.index(), index.low);
  if (const ValueId found = reuse ? derefs.Find(key) : ValueId()) return found;
  ir::Builder builder = scene.builder();
  if (scene[builder[parent].type].is_struct()) {
    return derefs.Add(key, builder.DerefStruct(parent, index.low));
  }
  if (index.is_wildcard) return derefs.Add(key, builder.DerefWildcard(parent));
  const ValueId value = index.value ? index.value : ConstantIndex(scene, index.low);
  return derefs.Add(key, builder.DerefArray(parent, value));
}

ValueId Deref(Scene& scene, const Place& place) {
  const Root& root = scene.roots[place.root];
  // The chain is shared as far as a random level.
  const unsigned shared = scene.random.Percent(scene.plan.deref_reuse)
                              ? place.depth + 1
                              : scene.random.Below(place.depth + 1);
  ValueId deref = root.pointer ? root.pointer : DerefVariable(scene, root.variable, shared > 0);
  for (unsigned i = 0; i < place.depth; ++i) {
    deref = DerefBelow(scene, deref, place.path[i], i + 1 < shared);
  }
  return deref;
}

}  // namespace passdiff::fuzz::generate
