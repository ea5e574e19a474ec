#include <algorithm>
#include <vector>

#include "fuzz/mutate/edits.h"
#include "fuzz/mutate/parts.h"
#include "ir/deref.h"

namespace passdiff::fuzz::mutate {
namespace {

using ir::Initializer;
using ir::Instruction;
using ir::Mode;
using ir::VariableId;

constexpr uint32_t kMaxScalars = 512;
constexpr unsigned kMaxRepeatedAccesses = 24;

// A temporary of moderate size that the function uses, and that holds data.
VariableId FindTemporary(Site& site) {
  const ValueId deref = site.Find([&](ValueId id, const Instruction& in) {
    return in.op == Op::kDerefVar && ir::kTemporaryModes.HasAll(in.modes) &&
           site.TypeOf(id).scalar_count - 1 < kMaxScalars && site.PointsToData(id);
  });
  return deref ? site[deref].variable() : VariableId();
}

struct Uses {
  bool escapes = false;
  bool copied = false;
  bool outside_entry = false;
};

Uses FindUses(const ir::Shader& shader, VariableId variable) {
  Uses uses;
  for (const ir::Variable& other : shader.variables) {
    uses.escapes |= other.initializer.pointee == variable;
  }
  for (const ir::Function& function : shader.functions) {
    for (const ValueId id : function.body.ids()) {
      const Instruction& in = function[id];
      if (in.op == Op::kDerefVar && in.variable() == variable) {
        uses.outside_entry |= &function != &shader.functions[shader.entry];
      }
      for (unsigned i = 0; i < in.operand_count; ++i) {
        const bool escapes = !ir::IsPlainDerefUse(in.op, i);
        if (!escapes && in.op != Op::kCopy) continue;
        if (ir::VariableOf(function, function.OperandValue(id, i)) != variable) continue;
        (escapes ? uses.escapes : uses.copied) = true;
      }
    }
  }
  return uses;
}

// Fits the derefs of a variable that does not escape to its new mode and type.
void UpdateDerefs(ir::Shader& shader, VariableId variable) {
  for (ir::Function& function : shader.functions) {
    for (const ValueId id : function.body.ids()) {
      Instruction& in = function[id];
      if (!ir::IsDeref(in.op) || ir::VariableOf(function, id) != variable) continue;
      in.modes = shader.variables[variable].mode();
      in.type = in.op == Op::kDerefVar
                    ? shader.variables[variable].type
                    : shader.types.Child(function[function.OperandValue(id, 0)].type, in.index);
    }
  }
}

// A type with the same parts and maybe more: an array grows, or a leaf is read in another way.
TypeId Vary(Site& site, TypeId id) {
  ir::TypeTable& types = site.types();
  const ir::Type type = types[id];
  if (type.is_array()) {
    if (site.random.OneIn(3)) return types.Array(Vary(site, type.element), type.length);
    return types.Array(type.element, type.length + site.random.OneOf({1U, 1U, 2U, type.length}));
  }
  if (type.is_struct()) {
    std::vector<ir::Member> members(types.Members(id).begin(), types.Members(id).end());
    ir::Member& member = members[site.random.Below(members.size())];
    if (types[member.type].length != 0) member.type = Vary(site, member.type);
    return types.Struct(std::string(types.StructName(id)), std::move(members));
  }
  const auto scalar = static_cast<ir::Scalar>(site.random.Below(ir::kScalarCount));
  if (!type.is_leaf() || ir::BitsOf(scalar) != ir::BitsOf(type.scalar)) return id;
  return ir::TypeTable::Vector(scalar, type.length);
}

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

bool ChangeInitializer(Site& site) {
  const VariableId id = FindTemporary(site);
  if (!id) return false;
  ir::Variable& variable = site.shader().variables[id];
  Initializer& initializer = variable.initializer;
  if (site.random.OneIn(4)) {
    initializer = {.kind = initializer ? Initializer::Kind::kNone : Initializer::Kind::kNull};
    return true;
  }
  const uint32_t count = site.types()[variable.type].scalar_count;
  const bool is_new = initializer.kind != Initializer::Kind::kConstant;
  const uint32_t chosen = site.random.Below(count);
  initializer.kind = Initializer::Kind::kConstant;
  initializer.scalars.resize(count);
  uint32_t next = 0;
  site.types().ForEachLeaf(variable.type, [&](TypeId leaf, uint32_t /*offset*/) {
    const ir::Shape shape = site.types()[leaf].shape();
    for (unsigned i = 0; i < shape.components; ++i, ++next) {
      uint64_t& scalar = initializer.scalars[next];
      if (is_new || next == chosen) scalar = PerturbBits(site.random, scalar, shape.bits);
    }
  });
  return true;
}

bool ChangeMode(Site& site) {
  const VariableId id = FindTemporary(site);
  if (!id) return false;
  const Uses uses = FindUses(site.shader(), id);
  ir::Variable& variable = site.shader().variables[id];
  const bool to_local = variable.mode() == Mode::kPrivate;
  if (uses.escapes || (to_local && uses.outside_entry)) return false;
  variable.decorations.mode = to_local ? Mode::kFunction : Mode::kPrivate;
  variable.function = to_local ? site.shader().entry : ir::FunctionId();
  UpdateDerefs(site.shader(), id);
  return true;
}

bool ChangeType(Site& site) {
  const VariableId id = FindTemporary(site);
  if (!id) return false;
  const Uses uses = FindUses(site.shader(), id);
  ir::Variable& variable = site.shader().variables[id];
  if (uses.escapes || uses.copied) return false;
  const TypeId type = Vary(site, site.types().Bare(variable.type));
  if (std::exchange(variable.type, type) == type) return false;
  if (variable.initializer) variable.initializer = {.kind = Initializer::Kind::kNull};
  UpdateDerefs(site.shader(), id);
  return true;
}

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
