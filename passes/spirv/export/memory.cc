// FunctionExporter: loads, stores, atomics and barriers.

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "ir/bits.h"
#include "ir/deref.h"
#include "passes/spirv/export/export.h"
#include "passes/spirv/export/function_exporter.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Op;
using ir::Scalar;

// In the order of ir::AtomicOp.
constexpr spv::Op kAtomics[] = {spv::OpAtomicIAdd,    spv::OpAtomicSMin,    spv::OpAtomicUMin,
                                spv::OpAtomicSMax,    spv::OpAtomicUMax,    spv::OpAtomicAnd,
                                spv::OpAtomicOr,      spv::OpAtomicXor,     spv::OpAtomicExchange,
                                spv::OpAtomicFAddEXT, spv::OpAtomicFMinEXT, spv::OpAtomicFMaxEXT};

bool IsVolatile(const ir::Instruction& instruction) {
  return instruction.access.Has(ir::Access::kVolatile);
}

bool WritesAll(const ir::Function& function, ir::ValueId store) {
  const unsigned components = function[function.OperandValue(store, 1)].shape.components;
  return function[store].write_mask == ir::LowBits(components);
}

// The constant index of a member or an element.
std::optional<uint64_t> ChildIndex(const ir::Function& function, ir::ValueId deref) {
  if (function[deref].op == Op::kDerefStruct) return function[deref].index;
  if (function[deref].op != Op::kDerefArray) return std::nullopt;
  return function.AsConstant(function.OperandValue(deref, 1));
}

bool AreEqualDerefs(const ir::Function& function, ir::ValueId a, ir::ValueId b) {
  if (a == b) return true;
  if (function[a].op != function[b].op) return false;
  if (function[a].op == Op::kDerefVar) return function[a].index == function[b].index;
  const std::optional<uint64_t> index = ChildIndex(function, a);
  return index && index == ChildIndex(function, b) &&
         AreEqualDerefs(function, function.OperandValue(a, 0), function.OperandValue(b, 0));
}

void RequireFloatAtomic(Module& module, bool adds, unsigned bits) {
  if (!adds) {
    return module.Require(bits == 16   ? spv::CapabilityAtomicFloat16MinMaxEXT
                          : bits == 32 ? spv::CapabilityAtomicFloat32MinMaxEXT
                                       : spv::CapabilityAtomicFloat64MinMaxEXT,
                          "SPV_EXT_shader_atomic_float_min_max");
  }
  if (bits == 16) module.Enable("SPV_EXT_shader_atomic_float16_add");
  module.Require(bits == 16   ? spv::CapabilityAtomicFloat16AddEXT
                 : bits == 32 ? spv::CapabilityAtomicFloat32AddEXT
                              : spv::CapabilityAtomicFloat64AddEXT,
                 "SPV_EXT_shader_atomic_float_add");
}

}  // namespace

Id FunctionExporter::Read(PlaceId place, ir::AccessFlags access) {
  const Id type = declare_.Type(places_[place].type);
  if (!access.Has(ir::Access::kVolatile)) return Emit(spv::OpLoad, type, {PointerTo(place)});
  return Emit(spv::OpLoad, type, {PointerTo(place), spv::MemoryAccessVolatileMask});
}

void FunctionExporter::Write(PlaceId place, Id value, ir::AccessFlags access) {
  const bool is_volatile = access.Has(ir::Access::kVolatile);
  body_.Add(spv::OpStore, {PointerTo(place), value},
            is_volatile ? Operands{spv::MemoryAccessVolatileMask} : Operands());
}

// The aggregate that the idiom accesses in place of a part, and the indices down to that part.
// With no indices, it is the part itself.
FunctionExporter::PlaceId FunctionExporter::Enclosing(PlaceId place, Idiom idiom,
                                                      std::vector<uint32_t>& indices) const {
  while (places_[place].literal) {
    const PlaceId parent = places_[place].parent;
    const ir::Type& type = TypeAt(parent);
    // A block may end in a runtime-sized array, which no load can read.
    if (places_[parent].type.block || type.scalar_count > kMaxMovedScalars ||
        !idioms_.OneIn(4, idiom, type.bare_hash)) {
      break;
    }
    indices.insert(indices.begin(), *places_[place].literal);
    place = parent;
  }
  return place;
}

void FunctionExporter::Load(ValueId id) {
  const PlaceId place = PlaceOf(id, 0);
  std::vector<uint32_t> indices;
  const PlaceId whole =
      IsVolatile(function_[id]) ? place : Enclosing(place, Idiom::kLoadParent, indices);
  Id value = Read(whole, function_[id].access);
  if (whole != place) {
    value = Emit(spv::OpCompositeExtract, declare_.Type(places_[place].type), {value}, indices);
  }
  const TypeForm type = places_[place].type;
  Define(id, Convert(value, type, {type.id}), TypeAt(place).scalar);
}

// Whether this store and those right after it write each child of a temporary in turn, with
// nothing between them that could read it.
bool FunctionExporter::StartsFilling(ValueId store) const {
  const ValueId first = function_.OperandValue(store, 0);
  const ir::VariableId variable = ir::VariableOf(function_, first);
  if (!variable || ChildIndex(function_, first) != 0) return false;
  const ValueId whole = function_.OperandValue(first, 0);
  const ir::Type& type = shader_.types[function_[whole].type];
  if (!idioms_.OneIn(2, Idiom::kConstructStores, type.bare_hash)) return false;

  uint32_t filled = 0;
  for (ValueId id = store; filled < type.length && function_.body.contains(id); id = id.next()) {
    const Op op = function_[id].op;
    if (op == Op::kConst || IsAlu(op) || IsDeref(op)) continue;
    if ((op != Op::kLoad && op != Op::kStore) || IsVolatile(function_[id])) return false;
    const ValueId deref = function_.OperandValue(id, 0);
    if (op == Op::kLoad) {
      const ir::VariableId source = ir::VariableOf(function_, deref);
      if (!source || source == variable) return false;
    } else if (!WritesAll(function_, id) || ChildIndex(function_, deref) != filled++ ||
               !AreEqualDerefs(function_, whole, function_.OperandValue(deref, 0))) {
      return false;
    }
  }
  return filled == type.length;
}

void FunctionExporter::Store(ValueId id) {
  if (!WritesAll(function_, id)) return MaskedStore(id);
  const PlaceId place = PlaceOf(id, 0);
  const Id value = Use(function_.OperandValue(id, 1), TypeAt(place).scalar);
  if (!places_[place].root.is_temporary() || IsVolatile(function_[id])) {
    return Write(place, value, function_[id].access);
  }

  if (!filling_.whole && StartsFilling(id)) filling_.whole = places_[place].parent;
  if (filling_.whole) {
    filling_.parts.push_back(value);
    if (filling_.parts.size() < TypeAt(filling_.whole).length) return;
    Write(filling_.whole, Assemble(places_[filling_.whole].type, filling_.parts, false));
    filling_ = {};
    return;
  }

  std::vector<uint32_t> indices;
  const PlaceId whole = Enclosing(place, Idiom::kStoreParent, indices);
  if (whole == place) return Write(place, value);
  Write(whole, Emit(spv::OpCompositeInsert, declare_.Type(places_[whole].type),
                    {value, Read(whole)}, indices));
}

void FunctionExporter::MaskedStore(ValueId id) {
  const ir::Instruction& store = function_[id];
  const PlaceId place = PlaceOf(id, 0);
  const ValueId value = function_.OperandValue(id, 1);
  const ir::Type& type = TypeAt(place);
  const auto writes = [&](unsigned i) { return (store.write_mask >> i & 1) != 0; };
  if (places_[place].root.is_temporary() && !IsVolatile(store) && type.length > 1 &&
      idioms_.OneIn(2, Idiom::kShuffleStore, type.bare_hash)) {
    std::vector<uint32_t> operands = {Read(place), Use(value, type.scalar)};
    for (unsigned i = 0; i < type.length; ++i) operands.push_back(writes(i) ? type.length + i : i);
    return Write(place, Emit(spv::OpVectorShuffle, declare_.Type(places_[place].type), operands));
  }
  for (unsigned i = 0; i < type.length; ++i) {
    if (!writes(i)) continue;
    Write(AddChild(place, i), Use(ir::Component(value, i), 1, type.scalar), store.access);
  }
}

void FunctionExporter::Atomic(ValueId id) {
  const ir::Instruction& atomic = function_[id];
  const PlaceId place = PlaceOf(id, 0);
  const Scalar scalar = TypeAt(place).scalar;
  const bool swaps = atomic.op == Op::kAtomicSwap;
  const spv::Op op = swaps ? spv::OpAtomicCompareExchange : kAtomics[atomic.index];
  const bool on_floats = !swaps && atomic.atomic_op() >= ir::AtomicOp::kFAdd;
  if (places_[place].root.is_temporary()) throw Inexpressible("an atomic on a temporary");
  if (IsVolatile(atomic)) throw Inexpressible("a volatile atomic");
  if (op != spv::OpAtomicExchange && on_floats != ir::IsFloat(scalar)) {
    throw Inexpressible("an atomic on another type than its memory's");
  }
  if (on_floats) {
    RequireFloatAtomic(module_, op == spv::OpAtomicFAddEXT, atomic.shape.bits);
  } else if (atomic.shape.bits == 64) {
    module_.Require(spv::CapabilityInt64Atomics);
  }

  const Id relaxed = declare_.Uint(spv::MemorySemanticsMaskNone);
  std::vector<Id> operands = {PointerTo(place), declare_.Uint(spv::ScopeDevice), relaxed};
  if (swaps) operands.insert(operands.end(), {relaxed, Use(function_.OperandValue(id, 2), scalar)});
  operands.push_back(Use(function_.OperandValue(id, 1), scalar));
  Define(id, Emit(op, declare_.Vector(scalar), operands), scalar);
}

void FunctionExporter::Barrier(ValueId id) {
  const ir::Modes modes = function_[id].modes;
  const ir::Semantics semantics = function_[id].semantics();
  const bool acquires = semantics.Has(ir::Semantic::kAcquire);
  const bool releases = semantics.Has(ir::Semantic::kRelease);
  uint32_t mask = 0;
  if (modes.Has(ir::Mode::kBuffer)) mask |= spv::MemorySemanticsUniformMemoryMask;
  if (modes.Has(ir::Mode::kShared)) mask |= spv::MemorySemanticsWorkgroupMemoryMask;
  // Interpreters count barriers, so one that orders nothing of ours orders images.
  if (mask == 0) mask = spv::MemorySemanticsImageMemoryMask;
  mask = acquires && releases ? mask | spv::MemorySemanticsAcquireReleaseMask
         : acquires           ? mask | spv::MemorySemanticsAcquireMask
         : releases           ? mask | spv::MemorySemanticsReleaseMask
                              : 0;
  const bool is_compute = shader_.stage == ir::Stage::kCompute;
  const Id scope = declare_.Uint(is_compute ? spv::ScopeWorkgroup : spv::ScopeDevice);
  if (semantics.Has(ir::Semantic::kExecution) && is_compute) {
    body_.Add(spv::OpControlBarrier, {scope, scope, declare_.Uint(mask)});
  } else if (mask != 0) {
    body_.Add(spv::OpMemoryBarrier, {scope, declare_.Uint(mask)});
  }
}

void FunctionExporter::Interpolate(ValueId id) {
  const PlaceId place = PlaceOf(id, 0);
  if (TypeAt(place).scalar != Scalar::kF32) throw Inexpressible("interpolation not of a float");
  module_.Require(spv::CapabilityInterpolationFunction);
  std::vector<Id> operands = {module_.Glsl(), GLSLstd450InterpolateAtCentroid, PointerTo(place)};
  if (function_[id].op == Op::kInterpAtSample) {
    operands[1] = GLSLstd450InterpolateAtSample;
    operands.push_back(Use(function_.OperandValue(id, 1), Scalar::kI32));
  } else if (function_[id].op == Op::kInterpAtOffset) {
    operands[1] = GLSLstd450InterpolateAtOffset;
    operands.push_back(Use(function_.OperandValue(id, 1), Scalar::kF32));
  }
  Define(id, Emit(spv::OpExtInst, declare_.Type(places_[place].type), operands), Scalar::kF32);
}

void FunctionExporter::ArrayLength(ValueId id) {
  const Place& array = places_[PlaceOf(id, 0)];
  const Id block = array.parent ? PointerTo(array.parent) : array.root.id;
  Define(
      id,
      Emit(spv::OpArrayLength, declare_.Vector(Scalar::kU32), {block, array.literal.value_or(0)}),
      Scalar::kU32);
}

}  // namespace passdiff::passes::spirv
