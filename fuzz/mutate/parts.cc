#include "fuzz/mutate/parts.h"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/bits.h"
#include "ir/deref.h"

namespace passdiff::fuzz::mutate {
namespace {

using ir::Instruction;
using ir::Mode;

constexpr std::string_view kSinkName = "observed";
constexpr uint32_t kSinkLength = 8;

bool IsData(const Site& site, ValueId id, const Instruction& in) {
  const bool computes =
      ir::IsAlu(in.op) || in.op == Op::kLoad || in.op == Op::kPhi || in.op == Op::kAtomic;
  return computes && !site.RolesOf(id).Has(Role::kAddress) && site.IsAvailable(id);
}

// One component of a value from the shader, of that width; nothing if there is none.
ir::Operand FindComponent(Site& site, unsigned bits) {
  const ValueId found = site.Find([&](ValueId id, const Instruction& in) {
    return in.shape.bits == bits && in.op == Op::kLoad &&
           site[site.function().OperandValue(id, 0)].modes.HasAny(ir::kReadOnlyModes) &&
           IsData(site, id, in);
  });
  if (!found) return {};
  return ir::Component(found, site.random.Below(site[found].shape.components));
}

ValueId AnyChild(Site& site, ValueId parent) {
  const ir::Type& type = site.TypeOf(parent);
  if (type.length == 0) return {};
  if (type.is_struct()) return site.builder().DerefStruct(parent, site.random.Below(type.length));
  return site.builder().DerefArray(parent, AnyIndex(site, site[parent].shape.bits, type.length));
}

uint32_t FreeBinding(const ir::Case& test_case) {
  uint32_t last = 0;
  for (const ir::Variable& variable : test_case.shader.variables) {
    last = std::max(last, variable.decorations.binding);
  }
  for (const ir::Function& function : test_case.shader.functions) {
    for (const Instruction& in : function.body) {
      if (in.op == Op::kResourceIndex) last = std::max(last, in.index);
    }
  }
  for (const ir::Alias& alias : test_case.inputs.aliases) {
    last = std::max({last, alias.alias.index, alias.target.index});
  }
  return last + 1;
}

// A buffer of the mutator's own, so that no store of the shader wipes out what it holds.
ir::VariableId FindSink(Site& site) {
  ir::Shader& shader = site.shader();
  const TypeId words = shader.types.Array(ir::TypeTable::Vector(ir::Scalar::kU32), kSinkLength, 4);
  bool is_global = shader.stage == ir::Stage::kKernel;
  for (const ir::VariableId id : shader.variables.ids()) {
    const ir::Variable& variable = shader.variables[id];
    if (variable.mode() != Mode::kGlobal && variable.mode() != Mode::kBuffer) continue;
    is_global = variable.mode() == Mode::kGlobal;
    if (variable.name == kSinkName && shader.types[variable.type].is_struct() &&
        shader.types[variable.type].length == 1 && shader.types.Child(variable.type, 0) == words) {
      return id;
    }
  }
  return shader.variables.Add(
      {.name = std::string(kSinkName),
       .type = shader.types.Struct("Observed", {{"words", words, true, 0}}, !is_global),
       .decorations = {.mode = is_global ? Mode::kGlobal : Mode::kBuffer,
                       .access = ir::Access::kRestrict,
                       .binding = FreeBinding(site.test_case())}});
}

}  // namespace

uint64_t PerturbBits(Random& random, uint64_t old, unsigned bits) {
  if (bits == 1) return old ^ 1;
  const uint64_t bit = uint64_t{1} << random.Below(bits);
  const uint64_t sign = uint64_t{1} << (bits - 1);
  const auto small = static_cast<float>(random.Below(17)) * random.OneOf({1.0F, 1.0F, 0.5F, -1.0F});
  const uint64_t as_float =
      bits == 64 ? std::bit_cast<uint64_t>(double{small}) : std::bit_cast<uint32_t>(small);
  return ir::LowBits(bits) &
         random.OneOf<uint64_t>({0, 1, old + 1, old - 1, -old, old ^ bit, old ^ sign, bit, bit - 1,
                                 UINT64_MAX, random.Below(16), as_float, random.Bits()});
}

ValueId AnyValue(Site& site, ir::Shape shape) {
  ir::Builder builder = site.builder();
  const auto fits = [&](ValueId id, const Instruction& in) {
    return in.shape.bits == shape.bits && IsData(site, id, in);
  };
  if (const ValueId found = site.random.Percent(60) ? site.Find(fits) : ValueId()) {
    if (site[found].shape == shape) return found;
    ir::Operand operand(found);
    for (unsigned i = 0; i < shape.components; ++i) {
      operand.swizzle.Set(i, site.random.Below(site[found].shape.components));
    }
    return builder.Alu(Op::kMov, shape, {operand});
  }
  std::array<uint64_t, ir::kMaxComponents> literals;
  for (unsigned i = 0; i < shape.components; ++i) {
    literals[i] = PerturbBits(site.random, site.random.Below(256), shape.bits);
  }
  return builder.Const(shape.bits, std::span(literals).first(shape.components));
}

ValueId AnyCondition(Site& site) {
  ir::Builder builder = site.builder();
  const ir::Operand word = FindComponent(site, 32);
  if (!word.value) return builder.Const(1, site.random.Below(2));
  return builder.Alu(site.random.OneOf({Op::kULt, Op::kUGe}), ir::MakeShape(1),
                     {word, builder.Const(32, site.random.OneOf({8U, 0x60000000U}))});
}

ValueId AnyIndex(Site& site, unsigned bits, uint32_t length) {
  ir::Builder builder = site.builder();
  const ir::Operand word =
      site.Sometimes(Feature::kDynamicIndices, 20) ? FindComponent(site, 32) : ir::Operand();
  if (!word.value) return builder.Const(bits, site.random.Below(length));
  const ValueId index =
      builder.Alu(Op::kUMod, ir::MakeShape(32), {word, builder.Const(32, length)});
  return bits == 32 ? index : builder.Convert(Op::kU2U, bits, index);
}

ir::VariableId FindTemporary(Site& site) {
  const ValueId deref = site.Find([&](ValueId id, const Instruction& in) {
    return in.op == Op::kDerefVar && ir::kTemporaryModes.HasAll(in.modes) &&
           site.TypeOf(id).scalar_count - 1 < kMaxScalars && site.PointsToData(id);
  });
  return deref ? site[deref].variable() : ir::VariableId();
}

ValueId FindDeref(Site& site, bool writable) {
  // The buffers that results go to have many derefs, and few passes care about them.
  const bool avoid_buffers = site.random.Percent(75);
  return site.Find([&](ValueId id, const Instruction& in) {
    return ir::IsDeref(in.op) && !(writable && in.modes.HasAny(ir::kReadOnlyModes)) &&
           !(avoid_buffers && (in.modes == Mode::kBuffer || in.modes == Mode::kGlobal)) &&
           site.PointsToData(id) && !HasWildcard(site.function(), id);
  });
}

ValueId RebuildDeref(Site& site, const ir::Function& from, ValueId deref, ir::VariableId root) {
  const Instruction in = from[deref];
  const bool is_own = &from == &site.function();
  const bool is_step = in.op != Op::kDerefCast && in.op != Op::kDerefPtrAsArray;
  if (is_own && !root && site.IsAvailable(deref) && (!is_step || !site.random.OneIn(5))) {
    return deref;
  }
  ir::Builder builder = site.builder();
  if (in.op == Op::kDerefVar) return builder.DerefVar(root ? root : in.variable());
  const ValueId parent =
      is_step ? RebuildDeref(site, from, from.OperandValue(deref, 0), root) : ValueId();
  if (!parent) return {};
  if (in.op == Op::kDerefStruct) return builder.DerefStruct(parent, in.index);
  if (site.TypeOf(parent).is_leaf() && !ir::kComponentIndexableModes.HasAny(site[parent].modes)) {
    return {};
  }
  if (in.op == Op::kDerefWildcard) return builder.DerefWildcard(parent);
  const ValueId index = from.OperandValue(deref, 1);
  if (const std::optional<uint64_t> constant = from.AsConstant(index)) {
    if (*constant < site.TypeOf(parent).length) return builder.DerefChild(parent, *constant);
  } else if (is_own && site.IsAvailable(index) &&
             site[index].shape.bits == site[parent].shape.bits) {
    return builder.DerefArray(parent, index);
  }
  return AnyChild(site, parent);
}

ValueId DescendToLeaf(Site& site, ValueId deref) {
  while (deref && !site.TypeOf(deref).is_leaf()) deref = AnyChild(site, deref);
  const bool picks_component = deref && site.TypeOf(deref).length > 1 &&
                               ir::kGenericModes.HasAll(site[deref].modes) &&
                               site.Sometimes(Feature::kComponentDerefs, 15);
  return picks_component ? AnyChild(site, deref) : deref;
}

ValueId DerefLike(Site& site, TypeId like, bool writable) {
  const uint64_t wanted = site.types()[like].bare_hash;
  const auto holds = [&](TypeId type) {
    while (type && site.types()[type].bare_hash != wanted) {
      type = site.types()[type].is_leaf() ? TypeId() : site.types()[type].element;
    }
    return bool{type};
  };
  ValueId deref = site.Find([&](ValueId id, const Instruction& in) {
    return ir::IsDeref(in.op) && !(writable && in.modes.HasAny(ir::kReadOnlyModes)) &&
           holds(in.type) && site.PointsToData(id) && !HasWildcard(site.function(), id);
  });
  if (deref) deref = RebuildDeref(site, site.function(), deref);
  while (deref && site.TypeOf(deref).bare_hash != wanted) deref = AnyChild(site, deref);
  return deref;
}

void Observe(Site& site, ValueId value) {
  constexpr ir::Shape kWord = ir::MakeShape(32);
  ir::Builder builder = site.builder();
  const ir::Shape shape = site[value].shape;
  ir::Operand word = ir::Component(value, site.random.Below(shape.components));
  if (shape.bits == 64) {
    word = builder.Alu(site.random.OneOf({Op::kUnpack64Low, Op::kUnpack64High}), kWord, {word});
  } else if (shape.bits != 32) {
    word = builder.Alu(shape.bits == 1 ? Op::kB2I : Op::kU2U, kWord, {word});
  }
  const ValueId words = builder.DerefStruct(builder.DerefVar(FindSink(site)), 0);
  const ValueId slot = builder.DerefChild(words, site.random.Below(kSinkLength));
  builder.Store(slot, builder.Alu(Op::kIAdd, kWord, {builder.Load(slot), word}));
}

}  // namespace passdiff::fuzz::mutate
