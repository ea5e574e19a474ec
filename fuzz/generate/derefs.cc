#include "fuzz/generate/derefs.h"

#include <algorithm>

#include "fuzz/generate/values.h"

namespace passdiff::fuzz::generate {
namespace {

// Looks only at the latest derefs from `first` on, so that a large shader stays linear.
template <typename Test>
ValueId FindDeref(Scene& scene, ValueId first, const Test& test) {
  const std::vector<ValueId>& derefs = scene.frame().derefs;
  const ir::Function& function = scene.function();
  for (size_t age = 1; age <= std::min<size_t>(derefs.size(), 32); ++age) {
    const ValueId id = derefs[derefs.size() - age];
    if (id < first) break;
    if (test(function[id], id)) return id;
  }
  return {};
}

ValueId Keep(Scene& scene, ValueId deref) { return scene.frame().derefs.emplace_back(deref); }

}  // namespace

ValueId DerefVariable(Scene& scene, ir::VariableId variable, bool reuse) {
  const auto is_same = [&](const ir::Instruction& deref, ValueId /*id*/) {
    return deref.op == Op::kDerefVar && deref.variable() == variable;
  };
  if (const ValueId found = reuse ? FindDeref(scene, ValueId(0), is_same) : ValueId()) return found;
  return Keep(scene, scene.builder().DerefVar(variable));
}

ValueId DerefBelow(Scene& scene, ValueId parent, const Index& index, bool reuse) {
  const ir::Function& function = scene.function();
  Op op = index.is_wildcard ? Op::kDerefWildcard : Op::kDerefArray;
  if (scene[function[parent].type].is_struct()) op = Op::kDerefStruct;
  const auto is_same = [&](const ir::Instruction& deref, ValueId id) {
    if (deref.op != op || function.OperandValue(id, 0) != parent) return false;
    if (op != Op::kDerefArray) return op == Op::kDerefWildcard || deref.index == index.low;
    const ValueId other = function.OperandValue(id, 1);
    return index.value ? other == index.value : function.AsConstant(other) == index.low;
  };
  if (const ValueId found = reuse ? FindDeref(scene, parent.next(), is_same) : ValueId())
    return found;
  ir::Builder builder = scene.builder();
  if (op == Op::kDerefStruct) return Keep(scene, builder.DerefStruct(parent, index.low));
  if (op == Op::kDerefWildcard) return Keep(scene, builder.DerefWildcard(parent));
  const ValueId value = index.value ? index.value : ConstantIndex(scene, index.low);
  return Keep(scene, builder.DerefArray(parent, value));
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
