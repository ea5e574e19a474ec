#include <algorithm>
#include <array>

#include "fuzz/mutate/edits.h"
#include "fuzz/mutate/parts.h"
#include "ir/deref.h"
#include "ir/edit.h"

namespace passdiff::fuzz::mutate {
namespace {

using ir::Instruction;

// Goes to a point near an existing deref, and gives that deref or one above it.
ValueId NearbyDeref(Site& site, bool writable) {
  ValueId deref = FindDeref(site, writable);
  if (!deref) return {};
  site.PointNear(deref);
  while (!ir::IsDerefRoot(site[deref].op) && site.random.OneIn(3)) {
    deref = site.function().OperandValue(deref, 0);
  }
  return RebuildDeref(site, site.function(), deref);
}

// An instruction with no result, whose effect is only on data.
ValueId FindStatement(Site& site, bool with_calls) {
  return site.Find([&](ValueId id, const Instruction& in) {
    if (in.op == Op::kStore || in.op == Op::kCopy || in.op == Op::kMemcpy) {
      return site.PointsToData(site.function().OperandValue(id, 0)) &&
             (in.op != Op::kStore ||
              !site.RolesOf(site.function().OperandValue(id, 1)).Has(Role::kAddress));
    }
    return in.op == Op::kBarrier || in.op == Op::kDemoteIf || in.op == Op::kTerminateIf ||
           (with_calls && in.op == Op::kCall);
  });
}

// Appends the statement again, with stand-ins for the operands that do not reach the point.
bool Repeat(Site& site, ValueId statement) {
  std::array<ir::Operand, 8> operands;
  const Instruction in = site[statement];
  if (in.operand_count > operands.size()) return false;
  for (unsigned i = 0; i < in.operand_count; ++i) {
    ValueId value = site.function().OperandValue(statement, i);
    if (ir::IsDeref(site[value].op) && ir::IsPlainDerefUse(in.op, i)) {
      value = RebuildDeref(site, site.function(), value);
    } else if (!site.IsAvailable(value)) {
      value = in.op == Op::kStore ? AnyValue(site, site[value].shape) : ValueId();
    }
    if (!value) return false;
    operands[i] = value;
  }
  site.builder().Add(in, std::span(operands).first(in.operand_count));
  return true;
}

}  // namespace

bool InsertLoad(Site& site) {
  const ValueId leaf = DescendToLeaf(site, NearbyDeref(site, /*writable=*/false));
  if (!leaf) return false;
  const ValueId value = site.builder().Load(leaf);
  if (!site.Sometimes(Feature::kDeadCode, 10)) Observe(site, value);
  return site.Commit();
}

bool InsertStore(Site& site) {
  const ValueId leaf = DescendToLeaf(site, NearbyDeref(site, /*writable=*/true));
  if (!leaf) return false;
  const TypeId type = site[leaf].type;
  const ir::Shape shape = site.types()[type].shape();
  const ValueId source =
      site.random.OneIn(3) ? DerefLike(site, type, /*writable=*/false) : ValueId();
  const ValueId value = source ? site.builder().Load(source) : AnyValue(site, shape);
  const uint32_t mask = site.Sometimes(Feature::kMaskedStores, 35)
                            ? site.random.Between(1, ir::LowBits(shape.components))
                            : UINT16_MAX;
  site.builder().Store(leaf, value, mask);
  return site.Commit();
}

bool InsertCopy(Site& site) {
  ValueId to = NearbyDeref(site, /*writable=*/true);
  if (!site.Sometimes(Feature::kAggregateCopies, 60)) to = DescendToLeaf(site, to);
  if (!to || site.TypeOf(to).is_block || site.TypeOf(to).length == 0) return false;
  ValueId from = DerefLike(site, site[to].type, /*writable=*/false);
  if (!from) return false;
  ir::Builder builder = site.builder();
  while (site.TypeOf(to).is_array() && site.Sometimes(Feature::kWildcards, 70)) {
    to = builder.DerefWildcard(to);
    from = builder.DerefWildcard(from);
  }
  builder.Copy(to, from);
  return site.Commit();
}

bool InsertAtomic(Site& site) {
  const ValueId leaf = DescendToLeaf(site, NearbyDeref(site, /*writable=*/true));
  if (!leaf || !ir::kCoherentModes.HasAll(site[leaf].modes) ||
      site.TypeOf(leaf).shape() != ir::MakeShape(32) || ir::IsFloat(site.TypeOf(leaf).scalar)) {
    return false;
  }
  const uint32_t operation = site.random.Below(static_cast<size_t>(ir::AtomicOp::kFAdd));
  Observe(site,
          site.builder().Add({.op = Op::kAtomic, .shape = ir::MakeShape(32), .index = operation},
                             {leaf, AnyValue(site, ir::MakeShape(32))}));
  return site.Commit();
}

bool InsertBarrier(Site& site) {
  const ValueId deref = site.Find([](ValueId /*id*/, const Instruction& in) {
    return ir::IsDeref(in.op) && ir::kCoherentModes.HasAll(in.modes);
  });
  if (!deref) return false;
  site.PointNear(deref);
  using enum ir::Semantic;
  const auto semantics =
      site.random.OneOf<ir::Semantics>({kAcquire, kRelease, {kAcquire, kRelease}});
  site.builder().Add({.op = Op::kBarrier, .modes = site[deref].modes, .index = semantics.bits()});
  return site.Commit();
}

bool InsertExit(Site& site) {
  const ValueId statement = FindStatement(site, /*with_calls=*/true);
  if (!statement) return false;
  site.PointNear(statement);
  if (site.InContinuingPart()) return false;
  ir::Builder builder = site.builder();
  builder.If(AnyCondition(site));
  builder.Jump(site.Sometimes(Feature::kHalts, 30) ? Op::kHalt : Op::kReturn);
  builder.Else();
  builder.EndIf();
  return site.Commit();
}

bool DeleteStatement(Site& site) {
  const ValueId statement = FindStatement(site, /*with_calls=*/false);
  return statement && site.Commit(statement);
}

bool DeleteDeadCode(Site& site) { return ir::RemoveDeadCode(site.shader(), site.function_id()); }

bool DuplicateStatement(Site& site) {
  const ValueId statement = FindStatement(site, /*with_calls=*/true);
  if (!statement) return false;
  site.PointNear(statement);
  return Repeat(site, statement) && site.Commit();
}

bool MoveStatement(Site& site) {
  const ValueId statement = FindStatement(site, /*with_calls=*/false);
  if (!statement) return false;
  site.PointNear(statement);
  return Repeat(site, statement) && site.Commit(statement);
}

bool WrapInIf(Site& site) {
  const ValueId statement = FindStatement(site, /*with_calls=*/false);
  if (!statement) return false;
  site.PointAt(statement);
  const bool in_else = site.random.OneIn(3);
  ir::Builder builder = site.builder();
  builder.If(AnyCondition(site));
  if (in_else) builder.Else();
  if (!Repeat(site, statement)) return false;
  if (!in_else) builder.Else();
  builder.EndIf();
  return site.Commit(statement);
}

bool WrapInLoop(Site& site) {
  const ValueId statement = FindStatement(site, /*with_calls=*/true);
  if (!statement) return false;
  site.PointAt(statement);
  // Loops in loops would multiply the time of a run with each generation.
  if (site.InLoop()) return false;
  ir::Builder builder = site.builder();
  const ValueId start = builder.Const(32, site.random.Between(1, 3));
  const ValueId entry = builder.Loop();
  const ValueId left = builder.Phi(ir::MakeShape(32));
  builder.If(builder.Alu(Op::kIEq, {left, builder.Const(32, 0)}));
  builder.Jump(Op::kBreak);
  builder.Else();
  builder.EndIf();
  if (!Repeat(site, statement)) return false;
  if (site.Sometimes(Feature::kContinues, 15)) builder.Continuing();
  const ValueId next = builder.Alu(Op::kISub, {left, builder.Const(32, 1)});
  builder.SetPhiSources(left,
                        std::array<ir::PhiSource, 2>{{{entry, start}, {builder.EndLoop(), next}}});
  return site.Commit(statement);
}

}  // namespace passdiff::fuzz::mutate
