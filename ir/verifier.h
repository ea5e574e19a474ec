// The state behind Verify, which its three files share.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/cfg.h"
#include "ir/names.h"
#include "ir/shader.h"
#include "ir/verify.h"

namespace passdiff::ir {

// Each check returns whether it holds, and the first that does not leaves its violation behind. A
// check may rely on all that ran before it. The storage is kept from one shader to the next.
class Verifier {
 public:
  std::optional<Violation> Run(const Shader& shader);

 private:
  struct TypeFacts {
    uint64_t nodes = 1;  // The steps that a walk over the whole type takes.
    bool runtime_sized = false;
  };
  struct OpenConstruct {
    Op marker;  // The latest one.
    bool in_loop;
    bool in_continuing;
  };
  struct CallFacts {
    uint32_t first = 0;  // This function's run of `callees_`.
    uint32_t end = 0;
    uint32_t height = 0;  // The longest chain of calls from here, itself included; 0 if unknown.
    bool active = false;
  };

  template <typename Enum>
  static bool IsNamed(Enum value) {
    return static_cast<size_t>(value) < NamesOf(value).size();
  }
  template <typename Enum>
  static bool IsNamed(Flags<Enum> flags) {
    return flags.empty() || flags.bits() >> NamesOf(Enum{}).size() == 0;
  }
  static bool IsValid(Shape shape) {
    constexpr uint32_t kWidths = 0x1013e;
    return (shape.bits == 32 || shape.bits == 1 || shape.bits == 64 || shape.bits == 16 ||
            shape.bits == 8) &&
           shape.components <= kMaxComponents && (kWidths >> shape.components & 1) != 0;
  }

  bool Require(bool holds, const char* rule) {
    if (holds) [[likely]] {
      return true;
    }
    return Fail(rule);
  }
  bool RequireShape(Shape actual, Shape expected, const char* rule) {
    return actual == expected || FailShape(actual, expected, rule);
  }
  bool RequireAtMost(uint64_t actual, uint64_t limit, const char* rule) {
    return actual <= limit || FailLimit(actual, limit, rule);
  }
  [[gnu::cold]] bool Fail(const char* rule);
  [[gnu::cold]] bool FailShape(Shape actual, Shape expected, const char* rule);
  [[gnu::cold]] bool FailLimit(uint64_t actual, uint64_t limit, const char* rule);

  // verify.cc: declarations.
  bool CheckShader();
  bool CheckType(TypeId id);
  bool CheckTypeId(TypeId id);
  bool CheckVariable(const Variable& variable);
  bool CheckDecorations(const Decorations& decorations);
  bool CheckInitializer(const Variable& variable);
  bool CheckScalars(TypeId id, const uint64_t*& next);
  bool CheckCalls(FunctionId id, uint32_t depth);
  TypeFacts FactsOf(TypeId id) const;

  // verify_function.cc: control flow, and what all instructions have in common.
  bool CheckFunction();
  bool CheckStructure();
  bool CheckMarker(Op op);
  bool CheckJump(Op op);
  bool CheckForm(const Instruction& in);
  bool CheckOperands(const Instruction& in, ValueId block_start);
  bool CheckSpecialUse(const Instruction& in, unsigned position, ValueId value);
  bool CheckPhi(ValueId phi);

  // verify_instruction.cc: each opcode's own rules.
  bool CheckMeaning(const Instruction& in);
  bool CheckAlu(const Instruction& in);
  bool CheckConst(const Instruction& in);
  bool CheckCall(const Instruction& in);
  bool CheckDerefVar(const Instruction& in);
  bool CheckCast(const Instruction& in);
  bool CheckDerefStep(const Instruction& in);
  bool CheckPointerQuery(const Instruction& in);
  bool CheckLeafAccess(Shape value);
  bool CheckCopy();
  bool CheckAtomic(const Instruction& in);
  bool CheckFragmentOp(const Instruction& in);
  bool CheckRegisterDeclaration(const Instruction& in);
  bool CheckRegisterAccess(const Instruction& in);
  bool CheckOffsetAccess(const Instruction& in);
  bool CheckAlignment(const Instruction& in);
  bool CheckWriteMask(const Instruction& in);
  bool CheckDeref(unsigned operand);
  bool CheckWritable();
  bool CheckIndex(unsigned operand);
  ValueId WildcardAtOrAbove(ValueId deref) const;

  const Instruction& Source(unsigned operand) const {
    return (*function_)[operands_[operand].value];
  }
  const Type& TypeOf(const Instruction& in) const { return shader_->types[in.type]; }

  const Shader* shader_ = nullptr;
  const Function* function_ = nullptr;
  std::span<const Operand> operands_;  // Of the current instruction.
  Violation place_;                    // Where the checks are; after a failure, also the rule.
  ValueId first_marker_;

  Cfg cfg_;
  std::vector<TypeFacts> type_facts_;
  std::vector<OpenConstruct> open_;
  // Whether a value is a register, or a deref with a wildcard in its chain. Few may use those.
  IdVector<ValueId, uint8_t> special_;
  std::vector<ValueId> phis_;
  IdVector<FunctionId, CallFacts> calls_;
  std::vector<FunctionId> callees_;
};

}  // namespace passdiff::ir
