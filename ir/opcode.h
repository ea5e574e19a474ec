// Opcodes, and what the table in opcodes.inc says about each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/flags.h"

namespace passdiff::ir {

enum class Op : uint8_t {
#define PASSDIFF_OP(enumerator, ...) enumerator,
#include "ir/opcodes.inc"
#undef PASSDIFF_OP
  kCount,
};
inline constexpr unsigned kOpCount = static_cast<unsigned>(Op::kCount);

// The immediates that an instruction can carry. attribute.h reads and writes them by this name.
enum class Attribute : uint8_t {
  kType,
  kModes,
  kLiteral,
  kVariable,
  kMember,
  kParameter,
  kCallee,
  kName,
  kAtomicOp,
  kSemantics,
  kSet,
  kBinding,
  kBase,
  kRange,
  kStride,
  kAlignMul,
  kAlignOffset,
  kWriteMask,
  kAccess,
  kSourceAccess,
  kExact,
};
using Attributes = Flags<Attribute, uint32_t>;

enum class OpClass : uint8_t {
  kMarker,  // Part of an if or a loop.
  kJump,    // The last instruction of its block.
  kAlu,     // Arithmetic, whose operands are swizzled.
  kDeref,
  kPure,    // Any other value that depends only on its operands.
  kRead,    // A value that depends on memory.
  kEffect,  // Changes memory, or the course of the invocation.
};

// How arithmetic reads an operand, or writes its result.
struct AluType {
  enum class Kind : uint8_t {
    kAny,    // 1, 8, 16, 32 or 64 bits.
    kInt,    // 8, 16, 32 or 64 bits.
    kFloat,  // 16, 32 or 64 bits.
  };

  Kind kind = Kind::kAny;
  uint8_t bits = 0;        // 0: the one width that all such operands and the result share.
  uint8_t components = 0;  // 0: as many as the result has, each computed on its own.

  constexpr bool Allows(unsigned width) const {
    if (bits != 0) return width == bits;
    if (width == 1) return kind == Kind::kAny;
    if (width == 8) return kind != Kind::kFloat;
    return width == 16 || width == 32 || width == 64;
  }
};

inline constexpr uint8_t kVariadic = UINT8_MAX;
inline constexpr unsigned kMaxAluOperands = 4;

struct OpInfo {
  std::string_view name;
  std::string_view meaning;
  OpClass op_class = OpClass::kPure;
  uint8_t operand_count = 0;  // Or kVariadic.
  bool has_result = false;
  Attributes attributes;

  bool converts = false;  // The result's width is independent of the operand's.
  AluType result;
  std::array<AluType, kMaxAluOperands> operands;

  // The type of an arithmetic operand, of a variadic opcode too.
  const AluType& operand(unsigned index) const {
    return operands[operand_count == kVariadic ? 0 : index];
  }
};

extern const std::array<OpInfo, kOpCount> kOpTable;

inline const OpInfo& Info(Op op) { return kOpTable[static_cast<unsigned>(op)]; }
std::optional<Op> FindOp(std::string_view name);

inline bool IsMarker(Op op) { return Info(op).op_class == OpClass::kMarker; }
inline bool IsJump(Op op) { return Info(op).op_class == OpClass::kJump; }
inline bool IsAlu(Op op) { return Info(op).op_class == OpClass::kAlu; }
inline bool IsDeref(Op op) { return Info(op).op_class == OpClass::kDeref; }

}  // namespace passdiff::ir
