#include "passes/spirv/export/alu_table.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace passdiff::passes::spirv {
namespace {

using ir::Op;
using enum NumberKind;

constexpr AluRow kRows[] = {
    {Op::kIAdd, kI, kI, spv::OpIAdd},
    {Op::kISub, kI, kI, spv::OpISub},
    {Op::kIMul, kI, kI, spv::OpIMul},
    {Op::kIDiv, kS, kS, spv::OpSDiv},
    {Op::kUDiv, kU, kU, spv::OpUDiv},
    {Op::kIRem, kS, kS, spv::OpSRem},
    {Op::kIMod, kS, kS, spv::OpSMod},
    {Op::kUMod, kU, kU, spv::OpUMod},
    {Op::kINeg, kS, kS, spv::OpSNegate},
    {Op::kIAbs, kS, kS, spv::OpExtInst, GLSLstd450SAbs},
    {Op::kISign, kS, kS, spv::OpExtInst, GLSLstd450SSign},
    {Op::kIMin, kS, kS, spv::OpExtInst, GLSLstd450SMin},
    {Op::kIMax, kS, kS, spv::OpExtInst, GLSLstd450SMax},
    {Op::kUMin, kU, kU, spv::OpExtInst, GLSLstd450UMin},
    {Op::kUMax, kU, kU, spv::OpExtInst, GLSLstd450UMax},
    {Op::kIAnd, kI, kI, spv::OpBitwiseAnd, spv::OpLogicalAnd},
    {Op::kIOr, kI, kI, spv::OpBitwiseOr, spv::OpLogicalOr},
    {Op::kIXor, kI, kI, spv::OpBitwiseXor, spv::OpLogicalNotEqual},
    {Op::kINot, kI, kI, spv::OpNot, spv::OpLogicalNot},
    {Op::kIShl, kI, kI, spv::OpShiftLeftLogical},
    {Op::kIShr, kS, kS, spv::OpShiftRightArithmetic},
    {Op::kUShr, kU, kU, spv::OpShiftRightLogical},
    {Op::kIEq, kI, kU, spv::OpIEqual, spv::OpLogicalEqual},
    {Op::kINe, kI, kU, spv::OpINotEqual, spv::OpLogicalNotEqual},
    {Op::kILt, kS, kU, spv::OpSLessThan},
    {Op::kIGe, kS, kU, spv::OpSGreaterThanEqual},
    {Op::kULt, kU, kU, spv::OpULessThan},
    {Op::kUGe, kU, kU, spv::OpUGreaterThanEqual},
    {Op::kFAdd, kF, kF, spv::OpFAdd},
    {Op::kFSub, kF, kF, spv::OpFSub},
    {Op::kFMul, kF, kF, spv::OpFMul},
    {Op::kFDiv, kF, kF, spv::OpFDiv},
    {Op::kFNeg, kF, kF, spv::OpFNegate},
    {Op::kFAbs, kF, kF, spv::OpExtInst, GLSLstd450FAbs},
    {Op::kFMin, kF, kF, spv::OpExtInst, GLSLstd450NMin},
    {Op::kFMax, kF, kF, spv::OpExtInst, GLSLstd450NMax},
    {Op::kFFloor, kF, kF, spv::OpExtInst, GLSLstd450Floor},
    {Op::kFCeil, kF, kF, spv::OpExtInst, GLSLstd450Ceil},
    {Op::kFTrunc, kF, kF, spv::OpExtInst, GLSLstd450Trunc},
    {Op::kFEq, kF, kU, spv::OpFOrdEqual},
    {Op::kFNeu, kF, kU, spv::OpFUnordNotEqual},
    {Op::kFLt, kF, kU, spv::OpFOrdLessThan},
    {Op::kFGe, kF, kU, spv::OpFOrdGreaterThanEqual},
    {Op::kU2U, kU, kU, spv::OpUConvert},
    {Op::kI2I, kS, kS, spv::OpSConvert},
    {Op::kU2F, kU, kF, spv::OpConvertUToF},
    {Op::kI2F, kS, kF, spv::OpConvertSToF},
    {Op::kF2U, kF, kU, spv::OpConvertFToU},
    {Op::kF2I, kF, kS, spv::OpConvertFToS},
    {Op::kF2F, kF, kF, spv::OpFConvert},
    {Op::kPack64x32, kU, kU, spv::OpBitcast},
    {Op::kPack64x16, kU, kU, spv::OpBitcast},
    {Op::kPack32x16, kU, kU, spv::OpBitcast},
    {Op::kPack32x8, kU, kU, spv::OpBitcast},
    {Op::kUnpack64x32, kU, kU, spv::OpBitcast},
    {Op::kUnpack64x16, kU, kU, spv::OpBitcast},
    {Op::kUnpack32x16, kU, kU, spv::OpBitcast},
    {Op::kUnpack32x8, kU, kU, spv::OpBitcast},
    {Op::kUnpack64Low, kU, kU, spv::OpUConvert},
    {Op::kFindLsb, kU, kU, spv::OpExtInst, GLSLstd450FindILsb},
    {Op::kUFindMsb, kU, kU, spv::OpExtInst, GLSLstd450FindUMsb},
    {Op::kIFindMsb, kS, kS, spv::OpExtInst, GLSLstd450FindSMsb},
    {Op::kFSign, kF, kF, spv::OpExtInst, GLSLstd450FSign},
    {Op::kFFract, kF, kF, spv::OpExtInst, GLSLstd450Fract},
    {Op::kFRoundEven, kF, kF, spv::OpExtInst, GLSLstd450RoundEven},
    {Op::kLdexp, kF, kF, spv::OpExtInst, GLSLstd450Ldexp},
    {Op::kFFma, kF, kF, spv::OpExtInst, GLSLstd450Fma},
    {Op::kFLerp, kF, kF, spv::OpExtInst, GLSLstd450FMix},
    {Op::kFSqrt, kF, kF, spv::OpExtInst, GLSLstd450Sqrt},
    {Op::kFRsq, kF, kF, spv::OpExtInst, GLSLstd450InverseSqrt},
    {Op::kFExp2, kF, kF, spv::OpExtInst, GLSLstd450Exp2},
    {Op::kFLog2, kF, kF, spv::OpExtInst, GLSLstd450Log2},
    {Op::kFPow, kF, kF, spv::OpExtInst, GLSLstd450Pow},
    {Op::kFSin, kF, kF, spv::OpExtInst, GLSLstd450Sin},
    {Op::kFCos, kF, kF, spv::OpExtInst, GLSLstd450Cos},
    {Op::kPackHalf, kF, kU, spv::OpExtInst, GLSLstd450PackHalf2x16},
    {Op::kPackSnorm16, kF, kU, spv::OpExtInst, GLSLstd450PackSnorm2x16},
    {Op::kPackSnorm8, kF, kU, spv::OpExtInst, GLSLstd450PackSnorm4x8},
    {Op::kPackUnorm16, kF, kU, spv::OpExtInst, GLSLstd450PackUnorm2x16},
    {Op::kPackUnorm8, kF, kU, spv::OpExtInst, GLSLstd450PackUnorm4x8},
    {Op::kUnpackHalf, kU, kF, spv::OpExtInst, GLSLstd450UnpackHalf2x16},
    {Op::kUnpackSnorm16, kU, kF, spv::OpExtInst, GLSLstd450UnpackSnorm2x16},
    {Op::kUnpackSnorm8, kU, kF, spv::OpExtInst, GLSLstd450UnpackSnorm4x8},
    {Op::kUnpackUnorm16, kU, kF, spv::OpExtInst, GLSLstd450UnpackUnorm2x16},
    {Op::kUnpackUnorm8, kU, kF, spv::OpExtInst, GLSLstd450UnpackUnorm4x8},
    {Op::kBitCount, kU, kU, spv::OpBitCount},
    {Op::kBitfieldReverse, kU, kU, spv::OpBitReverse},
    {Op::kFDot2, kF, kF, spv::OpDot},
    {Op::kFDot3, kF, kF, spv::OpDot},
    {Op::kFDot4, kF, kF, spv::OpDot},
    {Op::kFQuantize, kF, kF, spv::OpQuantizeToF16},
    {Op::kFMod, kF, kF, spv::OpFMod},
    {Op::kFRem, kF, kF, spv::OpFRem},
};

}  // namespace

const AluRow* FindAluRow(Op op) {
  const AluRow* row = std::ranges::find(kRows, op, &AluRow::op);
  return row != std::end(kRows) ? row : nullptr;
}

}  // namespace passdiff::passes::spirv
