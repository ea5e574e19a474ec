#include <utility>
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
  if (type.length == 0) return id;
  if (type.is_array()) {
    if (site.random.OneIn(3)) return types.Array(Vary(site, type.element), type.length);
    return types.Array(type.element, type.length + site.random.OneOf({1U, 1U, 2U, type.length}));
  }
  if (type.is_struct()) {
    std::vector<ir::Member> members(types.Members(id).begin(), types.Members(id).end());
    ir::Member& member = members[site.random.Below(members.size())];
    member.type = Vary(site, member.type);
    return types.Struct(std::string(types.StructName(id)), std::move(members));
  }
  const auto scalar = static_cast<ir::Scalar>(site.random.Below(ir::kScalarCount));
  if (!type.is_leaf() || ir::BitsOf(scalar) != ir::BitsOf(type.scalar)) return id;
  return ir::TypeTable::Vector(scalar, type.length);
}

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

}  // namespace passdiff::fuzz::mutate
