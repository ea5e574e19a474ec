#include "fuzz/reduce/type_change.h"

#include <algorithm>
#include <utility>

#include "ir/bits.h"
#include "ir/deref.h"

namespace passdiff::fuzz {
namespace {

using ir::Op;
using ir::TypeId;
using Layout = TypeChange::Layout;

// The child that takes the place of an unwrapped type.
uint32_t FirstKept(const TypeChange& change) {
  return change.drop_begin == 0 ? change.drop_end : 0;
}

class TypeChanger {
 public:
  TypeChanger(const ir::TypeTable& old, ir::TypeTable& types, const TypeChange& change)
      : old_(old), types_(types), change_(change) {}

  TypeId Change(TypeId id) {
    const ir::Type& type = old_[id];
    if (type.is_leaf()) return ChangeLeaf(type);
    const bool applies = change_.AppliesTo(type);
    if (applies && change_.unwrap) return Change(old_.Child(id, FirstKept(change_)));
    if (type.is_struct()) return ChangeStruct(id);

    const auto length =
        static_cast<uint32_t>(applies ? change_.Renumber(ChildCount(type)) : type.length);
    const TypeId element = Change(type.element);
    const ir::Type child = types_[element];
    const bool is_matrix = !type.is_array() && !change_.matrices_to_arrays && length > 1 &&
                           child.length > 1 && IsFloat(child.scalar);
    if (!is_matrix) return types_.Array(element, length, Stride(type.stride, child));
    const ir::Type& row =
        types_[ir::TypeTable::Vector(child.scalar, type.row_major ? length : child.length)];
    return types_.Matrix(child.scalar, length, child.length, Stride(type.stride, row),
                         type.row_major);
  }

  // Appends those of the old type's scalars that the new type has.
  void SelectScalars(TypeId id, std::span<const uint64_t> scalars,
                     std::vector<uint64_t>& kept) const {
    const ir::Type& type = old_[id];
    if (type.kind == ir::TypeKind::kScalar) {
      kept.push_back(scalars[0] & ir::LowBits(BitsOf(ChangeScalar(type.scalar))));
      return;
    }
    const bool applies = change_.AppliesTo(type);
    for (uint32_t i = 0; i < type.length; ++i) {
      if (applies && (change_.unwrap ? i != FirstKept(change_) : change_.Drops(i))) continue;
      SelectScalars(old_.Child(id, i), scalars.subspan(old_.ChildScalarIndex(id, i)), kept);
    }
  }

 private:
  ir::Scalar ChangeScalar(ir::Scalar scalar) const {
    if (scalar == change_.scalar) return ir::Scalar::kU32;
    if (BitsOf(scalar) != change_.scalar_bits) return scalar;
    return IsFloat(scalar) ? ir::Scalar::kF32 : ir::Scalar::kU32;
  }

  uint32_t Stride(uint32_t old_stride, const ir::Type& child) const {
    if (old_stride == 0 || change_.layout == Layout::kNone) return 0;
    if (change_.layout == Layout::kSame) return old_stride;
    return static_cast<uint32_t>(ir::AlignUp(child.size, child.alignment));
  }

  TypeId ChangeLeaf(const ir::Type& type) {
    const auto length = static_cast<uint32_t>(
        change_.AppliesTo(type) ? change_.Renumber(type.length) : type.length);
    const uint32_t stride =
        change_.layout == Layout::kSame && !change_.matrices_to_arrays ? type.stride : 0;
    return types_.StridedVector(ChangeScalar(type.scalar), length, stride);
  }

  TypeId ChangeStruct(TypeId id) {
    std::vector<ir::Member> members;
    uint64_t end = 0;
    for (uint32_t i = 0; i < old_[id].length; ++i) {
      if (change_.AppliesTo(old_[id]) && change_.Drops(i)) continue;
      ir::Member& member = members.emplace_back(old_.Members(id)[i]);
      member.type = Change(member.type);
      if (change_.layout == Layout::kSame) continue;
      member.has_offset = member.has_offset && change_.layout == Layout::kTight;
      member.offset = static_cast<uint32_t>(ir::AlignUp(end, types_[member.type].alignment));
      end = member.offset + types_[member.type].size;
    }
    const bool is_block = old_[id].is_block && change_.layout != Layout::kNone;
    return types_.Struct(std::string(old_.StructName(id)), std::move(members), is_block);
  }

  const ir::TypeTable& old_;
  ir::TypeTable& types_;
  const TypeChange& change_;
};

void ChangeVariable(const ir::TypeTable& old, TypeChanger& changer, const TypeChange& change,
                    ir::Variable& variable) {
  if (!variable.initializer.scalars.empty()) {
    const std::vector<uint64_t> scalars = std::exchange(variable.initializer.scalars, {});
    changer.SelectScalars(variable.type, scalars, variable.initializer.scalars);
  }
  std::vector<ir::Decorations>& members = variable.members;
  if (!members.empty() && change.AppliesTo(old[old.WithoutArrays(variable.type)])) {
    members.erase(members.begin() + change.drop_begin, members.begin() + change.drop_end);
    if (change.unwrap) variable.decorations = std::exchange(members, {}).front();
  }
  variable.type = changer.Change(variable.type);
}

// For a deref of a child of a type that the change applies to.
void ChangeStep(Draft& draft, const Place& place, const TypeChange& change) {
  Patch& patch = draft.patch(place);
  std::optional<uint64_t> child;
  if (place.in.op == Op::kDerefStruct) child = place.in.index;
  if (place.in.op == Op::kDerefArray) child = place.function.AsConstant(place.operand(1));
  if (child && change.Drops(*child)) {
    patch.Remove(place.id);
  } else if (change.unwrap) {
    patch.Replace(place.id, place.operand(0));
  } else if (place.in.op == Op::kDerefStruct) {
    patch[place.id].index = static_cast<uint32_t>(change.Renumber(*child));
  } else if (child && *child != change.Renumber(*child)) {
    const unsigned bits = patch[place.operand(1)].shape.bits;
    const ir::ValueId index = patch.Constant(bits, change.Renumber(*child));
    patch.function().Operands(place.id)[1].value = index;
  }
}

}  // namespace

uint32_t ChildCount(const ir::Type& type) { return type.length != 0 ? type.length : 8; }

void ChangeTypes(Draft& draft, const TypeChange& change) {
  const ir::TypeTable& old = draft.shader().types;
  ir::Shader& shader = draft.edited_shader();
  TypeChanger changer(old, shader.types, change);
  for (const ir::VariableId id : shader.variables.ids()) {
    if (!change.only || change.only == id)
      ChangeVariable(old, changer, change, shader.variables[id]);
  }
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    const Op op = place.in.op;
    if ((op == Op::kDerefCast || op == Op::kDeclReg) && !change.only) {
      draft.patch(place)[place.id].type = changer.Change(place.in.type);
    }
    if (op != Op::kDerefStruct && op != Op::kDerefArray && op != Op::kDerefWildcard) return;
    if (!change.AppliesTo(old[place.function[place.operand(0)].type])) return;
    const ir::Instruction& root = place.function[RootOf(place.function, place.id)];
    if (!change.only || (root.op == Op::kDerefVar && root.variable() == change.only)) {
      ChangeStep(draft, place, change);
    }
  });
}

}  // namespace passdiff::fuzz
