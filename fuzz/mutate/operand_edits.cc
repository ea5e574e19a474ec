#include <algorithm>
#include <array>

#include "fuzz/mutate/edits.h"
#include "fuzz/mutate/parts.h"
#include "ir/bits.h"
#include "ir/deref.h"

namespace passdiff::fuzz::mutate {
namespace {

using ir::Instruction;

bool AccessesData(const Site& site, ValueId id, const Instruction& in) {
  const bool accesses = in.op == Op::kLoad || in.op == Op::kStore || in.op == Op::kCopy;
  return accesses && site.RolesOf(id).empty() &&
         site.PointsToData(site.function().OperandValue(id, 0));
}

bool SetOperand(Site& site, ValueId user, unsigned position, ValueId value) {
  if (!value) return false;
  site.function().Operands(user)[position] = value;
  return site.Commit();
}

}  // namespace

bool ChangeConstant(Site& site) {
  const ValueId id = site.Find([&](ValueId value, const Instruction& in) {
    return in.op == Op::kConst && site.RolesOf(value).empty();
  });
  if (!id) return false;
  std::vector<uint64_t>& literals = site.function().literals;
  uint64_t& literal = literals[site[id].index + site.random.Below(site[id].shape.components)];
  const uint64_t other = site.random.Pick(literals) & ir::LowBits(site[id].shape.bits);
  literal = site.random.OneIn(4) ? other : PerturbBits(site.random, literal, site[id].shape.bits);
  return true;
}

// Each family is defined on all the operands that any of its members is.
bool ChangeOpcode(Site& site) {
  static constexpr std::array kIntegers = {Op::kIAdd, Op::kISub, Op::kIMul, Op::kIMin, Op::kUMax};
  static constexpr std::array kBitwise = {Op::kIAnd, Op::kIOr, Op::kIXor};
  static constexpr std::array kOrders = {Op::kILt, Op::kIGe, Op::kULt, Op::kUGe};
  static constexpr std::array kEqualities = {Op::kIEq, Op::kINe};
  static constexpr std::array kShifts = {Op::kIShl, Op::kIShr, Op::kUShr};
  static constexpr std::array kFloats = {Op::kFAdd, Op::kFSub, Op::kFMul, Op::kFMin, Op::kFMax};
  const auto family = site.random.OneOf<std::span<const Op>>(
      {kIntegers, kBitwise, kOrders, kEqualities, kShifts, kFloats});
  const ValueId id = site.Find([&](ValueId value, const Instruction& in) {
    return std::ranges::count(family, in.op) != 0 && site.RolesOf(value).empty();
  });
  if (!id) return false;
  const Op op = site.random.Pick(family);
  return std::exchange(site[id].op, op) != op;
}

bool ChangeOperand(Site& site) {
  const bool of_store = site.random.Percent(65);
  const ValueId id = site.Find([&](ValueId value, const Instruction& in) {
    if (of_store) return in.op == Op::kStore && AccessesData(site, value, in);
    return ir::IsAlu(in.op) && site.RolesOf(value).empty();
  });
  if (!id) return false;
  site.PointAt(id);
  const unsigned position = of_store ? 1 : site.random.Below(site[id].operand_count);
  ir::Operand& operand = site.function().Operands(id)[position];
  const ir::Shape shape = site[operand.value].shape;
  if (site.RolesOf(operand.value).Has(Role::kAddress)) return false;
  if (of_store) return SetOperand(site, id, position, AnyValue(site, shape));
  const unsigned width = site[id].OperandWidth(position);
  if (shape.components > 1 && site.random.OneIn(2)) {
    operand.swizzle.Set(site.random.Below(width), site.random.Below(shape.components));
    return true;
  }
  return SetOperand(site, id, position, AnyValue(site, ir::MakeShape(shape.bits, width)));
}

bool ChangeIndex(Site& site) {
  const ValueId id = site.Find([&](ValueId value, const Instruction& in) {
    return in.op == Op::kDerefArray && site.RolesOf(value).empty() && site.PointsToData(value);
  });
  if (!id) return false;
  const uint32_t length = site.TypeOf(site.function().OperandValue(id, 0)).length;
  if (length == 0) return false;
  site.PointAt(id);
  const unsigned bits = site[id].shape.bits;
  const bool overshoots =
      ir::kTemporaryModes.HasAll(site[id].modes) && site.Sometimes(Feature::kOutOfBounds, 3);
  return SetOperand(site, id, 1,
                    overshoots ? site.builder().Const(bits, length) : AnyIndex(site, bits, length));
}

bool ChangeWriteMask(Site& site) {
  const auto width_of = [&](ValueId store) {
    return site[site.function().OperandValue(store, 1)].shape.components;
  };
  const ValueId id = site.Find([&](ValueId value, const Instruction& in) {
    return in.op == Op::kStore && width_of(value) > 1 && AccessesData(site, value, in);
  });
  if (!id) return false;
  const auto mask =
      static_cast<uint16_t>(site[id].write_mask ^ 1U << site.random.Below(width_of(id)));
  site[id].write_mask = mask != 0 ? mask : ir::LowBits(width_of(id));
  return true;
}

bool ChangeAccess(Site& site) {
  const ValueId id = site.Find(
      [&](ValueId value, const Instruction& in) { return AccessesData(site, value, in); });
  if (!id) return false;
  Instruction& in = site[id];
  ir::AccessFlags& access =
      in.op == Op::kCopy && site.random.OneIn(2) ? in.source_access : in.access;
  const ir::Access flag =
      site.Sometimes(Feature::kVolatile, 70) ? ir::Access::kVolatile : ir::Access::kCoherent;
  access = access.Has(flag) ? access - flag : access | flag;
  return true;
}

bool ChangePlace(Site& site) {
  const ValueId id = site.Find([&](ValueId value, const Instruction& in) {
    return AccessesData(site, value, in) && (in.op != Op::kCopy || site.random.OneIn(2));
  });
  if (!id) return false;
  const unsigned position = site[id].op == Op::kCopy ? site.random.Below(2) : 0;
  const ValueId old = site.function().OperandValue(id, position);
  if (HasWildcard(site.function(), old) || !site.PointsToData(old)) return false;
  site.PointAt(id);
  const bool writes = site[id].op != Op::kLoad && position == 0;
  return SetOperand(site, id, position, DerefLike(site, site[old].type, writes));
}

bool ChangeBarrier(Site& site) {
  const auto is_barrier = [](ValueId /*id*/, const Instruction& in) {
    return in.op == Op::kBarrier;
  };
  const ValueId id = site.Find(is_barrier);
  if (!id) return false;
  const ir::Semantics semantics = site[id].semantics();
  const ir::Semantic flipped = site.random.OneOf({ir::Semantic::kAcquire, ir::Semantic::kRelease});
  const ir::Semantics changed = semantics.Has(flipped) ? semantics - flipped : semantics | flipped;
  if ((changed - ir::Semantic::kExecution).empty() || site[id].modes.empty()) return false;
  site[id].index = changed.bits();
  return true;
}

}  // namespace passdiff::fuzz::mutate
