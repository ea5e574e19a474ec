#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "fuzz/mutate/edits.h"
#include "fuzz/mutate/parts.h"
#include "ir/deref.h"

namespace passdiff::fuzz::mutate {
namespace {

using ir::Instruction;
using ir::VariableId;

constexpr unsigned kMaxRepeatedAccesses = 24;

bool CanExpress(const Site& site, const ir::TypeTable& types, TypeId id) {
  const ir::Type& type = types[id];
  if (type.length == 0) return false;
  if (type.is_array()) return CanExpress(site, types, type.element);
  if (type.is_struct()) {
    return site.features.Has(Feature::kStructs) &&
           std::ranges::all_of(types.Members(id), [&](const ir::Member& member) {
             return CanExpress(site, types, member.type);
           });
  }
  const unsigned bits = ir::BitsOf(type.scalar);
  const Feature width = bits == 64 ? Feature::kWideBits : Feature::kSmallBits;
  return (bits == 32 || site.features.Has(bits == 1 ? Feature::kBools : width)) &&
         (type.is_leaf() || site.features.Has(Feature::kMatrices)) &&
         (type.length <= 4 || site.features.Has(Feature::kWideVectors));
}

// Repeats accesses of `from`, which may be the site's own function, on other variables.
class AccessRepeater {
 public:
  AccessRepeater(Site& site, const ir::Shader& shader, const ir::Function& from)
      : site_(site), shader_(shader), from_(from) {}

  void Map(VariableId from, VariableId to) { variables_.emplace_back(from, to); }

  bool Repeat(ValueId id) {
    const Instruction in = from_[id];
    if (in.op != Op::kLoad && in.op != Op::kStore && in.op != Op::kCopy) return false;
    ir::Builder builder = site_.builder();
    const ValueId deref = Place(from_.OperandValue(id, 0));
    if (!deref) return false;
    if (in.op == Op::kLoad) {
      Observe(site_, builder.Load(deref));
    } else if (in.op == Op::kStore) {
      builder.Store(deref, Data(from_.OperandValue(id, 1)),
                    site_.features.Has(Feature::kMaskedStores) ? in.write_mask : UINT16_MAX);
    } else {
      const ValueId source = Place(from_.OperandValue(id, 1));
      if (!source || !site_.features.HasAll({Feature::kAggregateCopies, Feature::kWildcards})) {
        return false;
      }
      builder.Copy(deref, source);
    }
    return true;
  }

 private:
  ValueId Place(ValueId deref) {
    const ValueId root = ir::RootOf(from_, deref);
    if (from_[root].op != Op::kDerefVar) return {};
    if (from_[deref].op == Op::kDerefArray && !site_.features.Has(Feature::kComponentDerefs) &&
        shader_.types[from_[from_.OperandValue(deref, 0)].type].is_leaf()) {
      return {};
    }
    const VariableId variable = Counterpart(from_[root].variable());
    return variable ? RebuildDeref(site_, from_, deref, variable) : ValueId();
  }

  ValueId Data(ValueId value) {
    const ir::Shape shape = from_[value].shape;
    if (from_[value].op != Op::kConst) return AnyValue(site_, shape);
    std::array<uint64_t, ir::kMaxComponents> literals;
    std::ranges::copy(from_.Literals(value), literals.begin());
    return site_.builder().Const(shape.bits, std::span(literals).first(shape.components));
  }

  // A temporary of the same type, which is declared if there is none.
  VariableId Counterpart(VariableId id) {
    const auto known = std::ranges::find(variables_, id, &std::pair<VariableId, VariableId>::first);
    if (known != variables_.end()) return known->second;
    const ir::Variable& original = shader_.variables[id];
    const ir::Type& type = shader_.types[original.type];
    if (!ir::kTemporaryModes.Has(original.mode()) || type.scalar_count > kMaxScalars ||
        !CanExpress(site_, shader_.types, original.type)) {
      return {};
    }
    const ValueId twin = site_.Find([&](ValueId deref, const Instruction& in) {
      return in.op == Op::kDerefVar && ir::kTemporaryModes.HasAll(in.modes) &&
             site_.TypeOf(deref).bare_hash == type.bare_hash && site_.PointsToData(deref);
    });
    ir::TypeTable& types = site_.types();
    Map(id, twin ? site_[twin].variable()
                 : site_.shader().variables.Add(
                       {.name = original.name,
                        .type = types.Bare(types.Import(shader_.types, original.type)),
                        .function = site_.function_id()}));
    return variables_.back().second;
  }

  Site& site_;
  const ir::Shader& shader_;
  const ir::Function& from_;
  std::vector<std::pair<VariableId, VariableId>> variables_;
};

}  // namespace

bool TwinVariable(Site& site) {
  const VariableId original = FindTemporary(site);
  if (!original) return false;
  const ir::Function& function = site.function();
  std::vector<ValueId> accesses;
  for (const ValueId id : function.body.ids()) {
    if ((function[id].op == Op::kLoad || function[id].op == Op::kStore) &&
        accesses.size() < kMaxRepeatedAccesses &&
        ir::VariableOf(function, function.OperandValue(id, 0)) == original) {
      accesses.push_back(id);
    }
  }
  if (accesses.empty()) return false;
  site.PointNear(accesses.back());
  AccessRepeater repeater(site, site.shader(), function);
  repeater.Map(original, site.shader().variables.Add(site.shader().variables[original]));
  for (const ValueId id : accesses) repeater.Repeat(id);
  return site.Commit();
}

bool SpliceAccesses(Site& site, const ir::Shader& donor) {
  const ir::Function& from =
      site.random.OneIn(3) ? site.random.Pick(donor.functions) : donor.functions[donor.entry];
  site.PointAt(ValueId(site.random.Below(site.function().body.size() + 1)));
  AccessRepeater repeater(site, donor, from);
  const uint32_t wanted = site.random.Between(2, kMaxRepeatedAccesses / 2);
  uint32_t repeated = 0;
  for (ValueId id(site.random.Below(from.body.size() / 2 + 1));
       from.body.contains(id) && repeated < wanted; id = id.next()) {
    if (repeater.Repeat(id)) ++repeated;
  }
  return repeated != 0 && site.Commit();
}

}  // namespace passdiff::fuzz::mutate
