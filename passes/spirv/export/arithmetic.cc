// FunctionExporter: operands and arithmetic.

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>

#include "ir/bits.h"
#include "passes/spirv/export/alu_table.h"
#include "passes/spirv/export/export.h"
#include "passes/spirv/export/function_exporter.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Op;
using ir::Scalar;
using enum NumberKind;

Scalar ScalarFor(NumberKind kind, unsigned bits) {
  if (bits == 1 || kind == kU) return ir::UnsignedScalar(bits);
  if (kind == kF) return bits == 16 ? Scalar::kF16 : bits == 32 ? Scalar::kF32 : Scalar::kF64;
  return bits == 8    ? Scalar::kI8
         : bits == 16 ? Scalar::kI16
         : bits == 32 ? Scalar::kI32
                      : Scalar::kI64;
}

bool IsShift(Op op) { return op == Op::kIShl || op == Op::kIShr || op == Op::kUShr; }

uint64_t FloatOne(unsigned bits) {
  return bits == 16 ? 0x3c00 : bits == 32 ? 0x3f800000 : 0x3ff0000000000000;
}

}  // namespace

void FunctionExporter::Define(ValueId id, Id value, Scalar scalar) {
  values_[id] = {.id = value, .scalar = scalar};
}

Scalar FunctionExporter::ScalarOf(ValueId id) const {
  return values_[id].id != 0 ? values_[id].scalar : ir::UnsignedScalar(function_[id].shape.bits);
}

Id FunctionExporter::Use(const ir::Operand& operand, unsigned components, Scalar scalar) {
  const ir::Instruction& source = function_[operand.value];
  const Id type = declare_.Vector(scalar, components);
  if (source.op == Op::kUndef) return declare_.Undef(type);
  if (source.op == Op::kConst) {
    std::array<uint64_t, 4> scalars{};
    for (unsigned i = 0; i < components; ++i) {
      scalars[i] = function_.Literals(operand.value)[operand.swizzle[i]];
    }
    return declare_.Constant({ir::TypeTable::Vector(scalar, components)}, scalars);
  }

  const Value& value = values_[operand.value];
  if (value.id == 0) throw Inexpressible("a pointer that is stored, selected or merged");
  std::vector<uint32_t> picks;
  bool is_whole = components == source.shape.components;
  for (unsigned i = 0; i < components; ++i) is_whole = is_whole && operand.swizzle[i] == i;
  for (unsigned i = 0; i < components && !is_whole; ++i) picks.push_back(operand.swizzle[i]);

  Id id = value.id;
  const Id picked = declare_.Vector(value.scalar, components);
  if (!is_whole && source.shape.components == 1) {
    id = Emit(spv::OpCompositeConstruct, picked, std::vector<Id>(components, id));
  } else if (!is_whole && components == 1) {
    id = Emit(spv::OpCompositeExtract, picked, {id}, picks);
  } else if (!is_whole) {
    id = Emit(spv::OpVectorShuffle, picked, {id, id}, picks);
  }
  if (picked == type) return id;
  const bool is_index = ir::BitsOf(scalar) != source.shape.bits;
  return Emit(is_index ? spv::OpUConvert : spv::OpBitcast, type, {id});
}

Id FunctionExporter::Argument(ValueId id, unsigned operand, Scalar scalar) {
  return Use(function_.Operands(id)[operand], function_[id].OperandWidth(operand), scalar);
}

void FunctionExporter::Alu(ValueId id) {
  const ir::Instruction& alu = function_[id];
  switch (alu.op) {
    case Op::kMov: {
      const Scalar scalar = ScalarOf(function_.OperandValue(id, 0));
      return Define(id, Argument(id, 0, scalar), scalar);
    }
    case Op::kBcsel: {
      const Scalar scalar = ScalarOf(function_.OperandValue(id, 1));
      return Define(
          id,
          Emit(spv::OpSelect, declare_.Vector(scalar, alu.shape.components),
               {Argument(id, 0, Scalar::kBool), Argument(id, 1, scalar), Argument(id, 2, scalar)}),
          scalar);
    }
    case Op::kVec:
      return Gather(id);
    case Op::kB2I:
    case Op::kB2F:
    case Op::kB2B:
      return FromBool(id);
    case Op::kIMulHigh:
      return HighHalf(id, spv::OpSMulExtended);
    case Op::kUMulHigh:
      return HighHalf(id, spv::OpUMulExtended);
    case Op::kUAddCarry:
      return HighHalf(id, spv::OpIAddCarry);
    case Op::kUSubBorrow:
      return HighHalf(id, spv::OpISubBorrow);
    case Op::kFrexpSignificand:
    case Op::kFrexpExponent:
      return SplitExponent(id);
    case Op::kUBitfieldExtract:
      return Bitfield(id, spv::OpBitFieldUExtract);
    case Op::kIBitfieldExtract:
      return Bitfield(id, spv::OpBitFieldSExtract);
    case Op::kBitfieldInsert:
      return Bitfield(id, spv::OpBitFieldInsert);
    case Op::kPack64Split:
    case Op::kUnpack64High:
      return HighWord(id);
    case Op::kAllEqual2:
    case Op::kAllEqual3:
    case Op::kAllEqual4:
      return CompareVectors(id, /*all_equal=*/true);
    case Op::kAnyUnequal2:
    case Op::kAnyUnequal3:
    case Op::kAnyUnequal4:
      return CompareVectors(id, /*all_equal=*/false);
    case Op::kIMulWide:
    case Op::kUMulWide:
      return MultiplyWide(id);
    case Op::kFRcp:
    case Op::kFSat:
    case Op::kSLt:
      return WithOne(id);
    default:
      return AluFromTable(id);
  }
}

void FunctionExporter::AluFromTable(ValueId id) {
  const ir::Instruction& alu = function_[id];
  const AluRow* row = FindAluRow(alu.op);
  if (row == nullptr) throw Inexpressible(std::string(Info(alu.op).name));
  const ValueId first = function_.OperandValue(id, 0);
  const unsigned bits = function_[first].shape.bits;
  const auto resolve = [&](NumberKind kind) {
    return kind != kI ? kind : ScalarOf(first) == ScalarFor(kS, bits) ? kS : kU;
  };

  std::vector<Id> operands;
  if (row->spirv == spv::OpExtInst) operands = {module_.Glsl(), row->variant};
  for (unsigned i = 0; i < alu.operand_count; ++i) {
    // An exponent or a count beside a float is a signed integer.
    const bool is_int = Info(alu.op).operand(i).kind == ir::AluType::Kind::kInt;
    const NumberKind kind = row->operands == kF && is_int ? kS : resolve(row->operands);
    const ValueId source = function_.OperandValue(id, i);
    const bool keeps_sign =
        row->operands == kI && !ir::IsFloat(ScalarOf(source)) && idioms_.Mostly(Idiom::kMixedSigns);
    const Scalar scalar =
        keeps_sign ? ScalarOf(source) : ScalarFor(kind, function_[source].shape.bits);
    operands.push_back(IsShift(alu.op) && i == 1 ? ShiftCount(id) : Argument(id, i, scalar));
  }
  const Scalar result = ScalarFor(resolve(row->result), alu.shape.bits);
  spv::Op op = bits == 1 ? static_cast<spv::Op>(row->variant) : row->spirv;
  if (Info(alu.op).converts && row->operands == row->result && bits == alu.shape.bits) {
    if (row->result != kF) return Define(id, operands[0], result);
    // SPIR-V converts only between widths. A product treats NaNs as a conversion does.
    op = spv::OpFMul;
    operands.push_back(declare_.Splat(result, alu.shape.components, FloatOne(bits)));
  }
  Define(id, Emit(op, declare_.Vector(result, alu.shape.components), operands), result);
  if (alu.exact && row->result == kF)
    module_.Decorate(values_[id].id, spv::DecorationNoContraction);
}

// SPIR-V leaves a shift by the width or more undefined.
Id FunctionExporter::ShiftCount(ValueId id) {
  const ir::Shape shape = function_[id].shape;
  const ValueId source = function_.OperandValue(id, 1);
  const Id count = Argument(id, 1, Scalar::kU32);
  if (function_[source].op == Op::kConst &&
      std::ranges::max(function_.Literals(source)) < shape.bits) {
    return count;
  }
  return Emit(spv::OpBitwiseAnd, declare_.Vector(Scalar::kU32, shape.components),
              {count, declare_.Splat(Scalar::kU32, shape.components, shape.bits - 1)});
}

void FunctionExporter::Gather(ValueId id) {
  const Scalar scalar = ScalarOf(function_.OperandValue(id, 0));
  std::vector<Id> parts;
  for (const ir::Operand& operand : function_.Operands(id))
    parts.push_back(Use(operand, 1, scalar));
  if (parts.size() == 1) return Define(id, parts[0], scalar);
  const bool by_insertion = idioms_.OneIn(3, Idiom::kInsertVector, parts.size());
  Define(id, Assemble({ir::TypeTable::Vector(scalar, parts.size())}, parts, by_insertion), scalar);
}

void FunctionExporter::FromBool(ValueId id) {
  const ir::Instruction& alu = function_[id];
  const unsigned components = alu.shape.components;
  const Scalar from = ir::UnsignedScalar(function_[function_.OperandValue(id, 0)].shape.bits);
  Id truth = Argument(id, 0, from);
  if (from != Scalar::kBool) truth = IsNotZero(truth, from, components);
  if (alu.shape.bits == 1) return Define(id, truth, Scalar::kBool);
  const Scalar to = ScalarFor(alu.op == Op::kB2F ? kF : kU, alu.shape.bits);
  const uint64_t one = alu.op == Op::kB2F   ? FloatOne(alu.shape.bits)
                       : alu.op == Op::kB2I ? 1
                                            : ir::LowBits(alu.shape.bits);
  Define(id,
         Emit(spv::OpSelect, declare_.Vector(to, components),
              {truth, declare_.Splat(to, components, one), declare_.Splat(to, components, 0)}),
         to);
}

Id FunctionExporter::IsNotZero(Id value, Scalar scalar, unsigned components) {
  return Emit(spv::OpINotEqual, declare_.Vector(Scalar::kBool, components),
              {value, declare_.Splat(scalar, components, 0)});
}

// The second half of what an instruction with two results gives.
void FunctionExporter::HighHalf(ValueId id, spv::Op op) {
  const ir::Instruction& alu = function_[id];
  const Scalar scalar = ScalarFor(op == spv::OpSMulExtended ? kS : kU, alu.shape.bits);
  const Id half = declare_.Vector(scalar, alu.shape.components);
  const Id both = Emit(op, module_.Type(spv::OpTypeStruct, {half, half}),
                       {Argument(id, 0, scalar), Argument(id, 1, scalar)});
  Define(id, Emit(spv::OpCompositeExtract, half, {both, 1}), scalar);
}

void FunctionExporter::SplitExponent(ValueId id) {
  const unsigned components = function_[id].shape.components;
  const std::array<Scalar, 2> scalars = {
      ScalarFor(kF, function_[function_.OperandValue(id, 0)].shape.bits), Scalar::kI32};
  const Id pair = module_.Type(spv::OpTypeStruct, {declare_.Vector(scalars[0], components),
                                                   declare_.Vector(scalars[1], components)});
  const Id both = Emit(spv::OpExtInst, pair,
                       {module_.Glsl(), GLSLstd450FrexpStruct, Argument(id, 0, scalars[0])});
  const uint32_t member = function_[id].op == Op::kFrexpExponent ? 1 : 0;
  Define(
      id,
      Emit(spv::OpCompositeExtract, declare_.Vector(scalars[member], components), {both, member}),
      scalars[member]);
}

// The last two operands are the offset and the count, which SPIR-V has once for all components.
void FunctionExporter::Bitfield(ValueId id, spv::Op op) {
  const ir::Instruction& alu = function_[id];
  const Scalar scalar = ScalarFor(kU, alu.shape.bits);
  std::vector<Id> operands;
  for (unsigned i = 0; i + 2 < alu.operand_count; ++i) operands.push_back(Argument(id, i, scalar));
  for (const ir::Operand& operand : function_.Operands(id).last(2)) {
    for (unsigned i = 1; i < alu.shape.components; ++i) {
      if (operand.swizzle[i] != operand.swizzle[0])
        throw Inexpressible("bit fields that differ by component");
    }
    operands.push_back(Use(operand, 1, Scalar::kU32));
  }
  Define(id, Emit(op, declare_.Vector(scalar, alu.shape.components), operands), scalar);
}

void FunctionExporter::MultiplyWide(ValueId id) {
  const NumberKind kind = function_[id].op == Op::kIMulWide ? kS : kU;
  const Id wide = declare_.Vector(ScalarFor(kind, 64), function_[id].shape.components);
  const auto widened = [&](unsigned operand) {
    return Emit(kind == kS ? spv::OpSConvert : spv::OpUConvert, wide,
                {Argument(id, operand, ScalarFor(kind, 32))});
  };
  Define(id, Emit(spv::OpIMul, wide, {widened(0), widened(1)}), ScalarFor(kind, 64));
}

void FunctionExporter::CompareVectors(ValueId id, bool all_equal) {
  const Scalar scalar = ir::UnsignedScalar(function_[function_.OperandValue(id, 0)].shape.bits);
  const Id differences = Emit(scalar == Scalar::kBool ? spv::OpLogicalNotEqual : spv::OpINotEqual,
                              declare_.Vector(Scalar::kBool, function_[id].OperandWidth(0)),
                              {Argument(id, 0, scalar), Argument(id, 1, scalar)});
  const Id truth = declare_.Vector(Scalar::kBool);
  const Id any = Emit(spv::OpAny, truth, {differences});
  Define(id, all_equal ? Emit(spv::OpLogicalNot, truth, {any}) : any, Scalar::kBool);
}

// A reciprocal, a clamp to 0..1, or a comparison that gives 1.0 or 0.0.
void FunctionExporter::WithOne(ValueId id) {
  const ir::Shape shape = function_[id].shape;
  const Scalar scalar = ScalarFor(kF, shape.bits);
  const Id type = declare_.Vector(scalar, shape.components);
  const Id one = declare_.Splat(scalar, shape.components, FloatOne(shape.bits));
  const Id first = Argument(id, 0, scalar);
  if (function_[id].op == Op::kFRcp)
    return Define(id, Emit(spv::OpFDiv, type, {one, first}), scalar);
  const Id zero = declare_.Splat(scalar, shape.components, 0);
  if (function_[id].op == Op::kFSat) {
    return Define(id,
                  Emit(spv::OpExtInst, type, {module_.Glsl(), GLSLstd450NClamp, first, zero, one}),
                  scalar);
  }
  const Id less = Emit(spv::OpFOrdLessThan, declare_.Vector(Scalar::kBool, shape.components),
                       {first, Argument(id, 1, scalar)});
  Define(id, Emit(spv::OpSelect, type, {less, one, zero}), scalar);
}

// Takes the high word of a 64-bit value, or makes such a value from two words.
void FunctionExporter::HighWord(ValueId id) {
  const unsigned components = function_[id].shape.components;
  const Id wide = declare_.Vector(Scalar::kU64, components);
  const Id shift = declare_.Splat(Scalar::kU32, components, 32);
  if (function_[id].op == Op::kUnpack64High) {
    const Id high = Emit(spv::OpShiftRightLogical, wide, {Argument(id, 0, Scalar::kU64), shift});
    return Define(id, Emit(spv::OpUConvert, declare_.Vector(Scalar::kU32, components), {high}),
                  Scalar::kU32);
  }
  const Id low = Emit(spv::OpUConvert, wide, {Argument(id, 0, Scalar::kU32)});
  const Id high = Emit(spv::OpUConvert, wide, {Argument(id, 1, Scalar::kU32)});
  Define(id,
         Emit(spv::OpBitwiseOr, wide, {low, Emit(spv::OpShiftLeftLogical, wide, {high, shift})}),
         Scalar::kU64);
}

}  // namespace passdiff::passes::spirv
