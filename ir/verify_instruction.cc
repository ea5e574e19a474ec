// Verifies what each opcode asks of its operands and attributes.
#include <bit>

#include "ir/bits.h"
#include "ir/verifier.h"

namespace passdiff::ir {
namespace {

constexpr Shape kCondition = MakeShape(1);

}  // namespace

bool Verifier::CheckMeaning(const Instruction& in) {
  switch (in.op) {
    case Op::kIf:
      return RequireShape(Source(0).shape, kCondition, "a condition is not one bool");
    case Op::kConst:
      return CheckConst(in);
    case Op::kParam:
      return Require(in.index < function_->parameters.size(), "unknown parameter") &&
             RequireShape(in.shape, function_->parameters[in.index],
                          "the result does not have the parameter's shape");
    case Op::kCall:
      return CheckCall(in);
    case Op::kOpaque:
      return Require(in.index < shader_->opaque_names.size(), "unknown opaque operation");
    case Op::kDerefVar:
      return CheckDerefVar(in);
    case Op::kDerefCast:
      return CheckCast(in);
    case Op::kDerefArray:
    case Op::kDerefWildcard:
    case Op::kDerefStruct:
    case Op::kDerefPtrAsArray:
      return CheckDerefStep(in);
    case Op::kModeIs:
    case Op::kResourceIndex:
    case Op::kLoadDescriptor:
    case Op::kArrayLength:
      return CheckPointerQuery(in);
    case Op::kLoad:
      return CheckLeafAccess(in.shape);
    case Op::kStore:
      return CheckLeafAccess(Source(1).shape) && CheckWritable() && CheckWriteMask(in);
    case Op::kCopy:
      return CheckCopy();
    case Op::kMemcpy:
      return CheckDeref(0) && CheckDeref(1) && CheckWritable() && CheckIndex(2);
    case Op::kAtomic:
    case Op::kAtomicSwap:
      return CheckAtomic(in);
    case Op::kBarrier:
      return Require(IsNamed(in.modes), "unknown mode") &&
             Require(in.index <= UINT16_MAX && IsNamed(in.semantics()), "unknown semantics");
    case Op::kInterpAtCentroid:
    case Op::kInterpAtSample:
    case Op::kInterpAtOffset:
    case Op::kInterpAtVertex:
    case Op::kTerminate:
    case Op::kTerminateIf:
    case Op::kDemote:
    case Op::kDemoteIf:
      return CheckFragmentOp(in);
    case Op::kDeclReg:
      return CheckRegisterDeclaration(in);
    case Op::kLoadReg:
    case Op::kLoadRegIndirect:
    case Op::kStoreReg:
    case Op::kStoreRegIndirect:
      return CheckRegisterAccess(in);
    case Op::kLoadConstant:
    case Op::kLoadScratch:
    case Op::kStoreScratch:
      return CheckOffsetAccess(in);
    default:
      return !IsAlu(in.op) || CheckAlu(in);
  }
}

bool Verifier::CheckAlu(const Instruction& in) {
  const OpInfo& info = Info(in.op);
  if (!Require(info.result.Allows(in.shape.bits) &&
                   (info.result.components == 0 || info.result.components == in.shape.components),
               "the opcode has no result of this shape") ||
      !Require(
          in.op != Op::kVec || (operands_.size() == in.shape.components && operands_.size() > 1),
          "a vec has one operand for each of two or more components") ||
      !Require(in.op != Op::kB2B || in.shape.bits != 64, "no bool has 64 bits")) {
    return false;
  }
  unsigned shared_bits = info.result.bits == 0 && !info.converts ? in.shape.bits : 0;
  for (unsigned i = 0; i < operands_.size(); ++i) {
    const AluType& type = info.operand(i);
    const Shape source = Source(i).shape;
    if (type.bits == 0 && shared_bits == 0) shared_bits = source.bits;
    if (!Require(type.Allows(source.bits) && (type.bits != 0 || source.bits == shared_bits),
                 "an arithmetic operand has the wrong bit size")) {
      return false;
    }
    const unsigned width = type.components != 0 ? type.components : in.shape.components;
    for (unsigned c = 0; c < width; ++c) {
      if (operands_[i].swizzle[c] >= source.components) {
        return Fail("a swizzle reads a component that the operand lacks");
      }
    }
  }
  return true;
}

bool Verifier::CheckConst(const Instruction& in) {
  if (!Require(uint64_t{in.index} + in.shape.components <= function_->literals.size(),
               "a constant lies outside the pool")) {
    return false;
  }
  uint64_t bits = 0;
  for (const uint64_t literal : function_->Literals(place_.instruction)) bits |= literal;
  return Require(bits <= LowBits(in.shape.bits), "a constant has bits above its width");
}

bool Verifier::CheckCall(const Instruction& in) {
  if (!Require(shader_->functions.contains(in.callee()), "unknown function")) return false;
  const std::vector<Shape>& parameters = shader_->functions[in.callee()].parameters;
  if (!Require(operands_.size() == parameters.size(), "wrong number of arguments")) return false;
  for (unsigned i = 0; i < parameters.size(); ++i) {
    if (!RequireShape(Source(i).shape, parameters[i], "an argument has the wrong shape")) {
      return false;
    }
  }
  callees_.push_back(in.callee());
  return true;
}

bool Verifier::CheckDerefVar(const Instruction& in) {
  if (!Require(shader_->variables.contains(in.variable()), "unknown variable")) return false;
  const Variable& variable = shader_->variables[in.variable()];
  return Require(!variable.function || variable.function == place_.function,
                 "a deref names a local of another function") &&
         Require(in.modes == variable.mode(), "a deref's mode is not its variable's") &&
         Require(in.type == variable.type, "a deref's type is not its variable's") &&
         Require(in.shape.bits >= 32, "a pointer has 32 or 64 bits");
}

bool Verifier::CheckCast(const Instruction& in) {
  return CheckTypeId(in.type) && Require(IsNamed(in.modes), "unknown mode") &&
         Require(!in.modes.empty(), "a cast has no mode") &&
         Require(in.modes.size() == 1 || kGenericModes.HasAll(in.modes),
                 "only function, private, shared and global modes combine") &&
         Require(!IsDeref(Source(0).op) || Source(0).modes.HasAny(in.modes),
                 "a cast shares no mode with its parent") &&
         Require(in.shape.bits >= 32 && Source(0).shape.bits >= 32,
                 "a pointer has 32 or 64 bits") &&
         ((in.align_mul | in.align_offset) == 0 || CheckAlignment(in));
}

bool Verifier::CheckDerefStep(const Instruction& in) {
  const Instruction& parent = Source(0);
  if (!CheckDeref(0) ||
      !RequireShape(in.shape, parent.shape, "a deref's shape is not its parent's") ||
      !Require(in.modes == parent.modes, "a deref's mode is not its parent's") ||
      (operands_.size() == 2 && !RequireShape(Source(1).shape, MakeShape(in.shape.bits),
                                              "an index is not a scalar as wide as the pointer"))) {
    return false;
  }
  const Type& above = TypeOf(parent);
  const char* const wrong_type = "a deref's type does not follow from its parent's";
  if (in.op == Op::kDerefStruct) {
    return Require(above.is_struct(), "a member is taken of what is not a struct") &&
           Require(in.index < above.length, "the struct has no such member") &&
           Require(in.type == shader_->types.Child(parent.type, in.index), wrong_type);
  }
  if (in.op == Op::kDerefPtrAsArray) {
    return Require(parent.op == Op::kDerefArray || parent.op == Op::kDerefPtrAsArray ||
                       parent.op == Op::kDerefCast,
                   "pointer-as-array follows neither an element nor a cast") &&
           Require(in.type == parent.type, wrong_type);
  }
  if (in.op == Op::kDerefWildcard) special_[place_.instruction] = 1;
  return Require(bool{above.element}, "an element is taken of a scalar or a struct") &&
         Require(!above.is_leaf() || kComponentIndexableModes.HasAny(in.modes),
                 "a vector of this mode cannot be indexed") &&
         Require(in.type == above.element, wrong_type);
}

bool Verifier::CheckPointerQuery(const Instruction& in) {
  if (in.op == Op::kModeIs) {
    return CheckDeref(0) &&
           Require(in.modes.size() == 1 && IsNamed(in.modes), "mode_is asks about one mode") &&
           RequireShape(in.shape, kCondition, "the result is not one bool");
  }
  if (in.op == Op::kArrayLength) {
    return CheckDeref(0) &&
           Require(TypeOf(Source(0)).is_array(), "the length is taken of what is not an array") &&
           Require(in.shape.components == 1 && in.shape.bits >= 32,
                   "a length is a scalar of 32 or 64 bits");
  }
  return Require(in.modes == Mode::kBuffer || in.modes == Mode::kUniformBuffer,
                 "a descriptor's mode is buffer or uniform_buffer") &&
         Require(in.shape.bits >= 32, "a pointer has 32 or 64 bits") &&
         (in.op == Op::kLoadDescriptor || CheckIndex(0));
}

bool Verifier::CheckLeafAccess(Shape value) {
  if (!CheckDeref(0)) return false;
  const Type& type = TypeOf(Source(0));
  if (!Require(type.is_leaf(), "what is accessed is not a scalar or a vector")) return false;
  if (type.scalar == Scalar::kBool && value.bits == 32) value.bits = 1;
  return RequireShape(value, type.shape(), "the value does not have the shape of the deref's type");
}

ValueId Verifier::WildcardAtOrAbove(ValueId deref) const {
  for (; special_[deref] != 0; deref = function_->OperandValue(deref, 0)) {
    if ((*function_)[deref].op == Op::kDerefWildcard) return deref;
  }
  return {};
}

bool Verifier::CheckCopy() {
  if (!CheckDeref(0) || !CheckDeref(1) || !CheckWritable() ||
      !Require(TypeOf(Source(0)).bare_hash == TypeOf(Source(1)).bare_hash,
               "the two sides of a copy have different types") ||
      !Require(!FactsOf(Source(0).type).runtime_sized, "a runtime-sized array is copied")) {
    return false;
  }
  ValueId to = WildcardAtOrAbove(operands_[0].value);
  ValueId from = WildcardAtOrAbove(operands_[1].value);
  while (to && from) {
    to = function_->OperandValue(to, 0);
    from = function_->OperandValue(from, 0);
    const uint32_t length = TypeOf((*function_)[to]).length;
    if (!Require(length == TypeOf((*function_)[from]).length,
                 "paired wildcards have different lengths") ||
        !Require(length != 0, "a runtime-sized array is copied")) {
      return false;
    }
    to = WildcardAtOrAbove(to);
    from = WildcardAtOrAbove(from);
  }
  return Require(!to && !from, "a wildcard has no partner on the other side of the copy");
}

bool Verifier::CheckAtomic(const Instruction& in) {
  return CheckLeafAccess(in.shape) && CheckWritable() &&
         Require(in.shape.components == 1 && in.shape.bits >= 8, "an atomic updates one number") &&
         Require(in.index < NamesOf(AtomicOp{}).size(), "unknown atomic operation") &&
         Require(in.atomic_op() < AtomicOp::kFAdd || in.shape.bits >= 16, "no float has 8 bits") &&
         RequireShape(Source(1).shape, in.shape, "an atomic's data has the wrong shape") &&
         RequireShape(Source(in.operand_count - 1).shape, in.shape,
                      "an atomic's data has the wrong shape");
}

bool Verifier::CheckFragmentOp(const Instruction& in) {
  if (!Require(shader_->stage == Stage::kFragment, "only a fragment shader has this opcode")) {
    return false;
  }
  if (in.shape.empty()) {
    return operands_.empty() ||
           RequireShape(Source(0).shape, kCondition, "a condition is not one bool");
  }
  if (!CheckLeafAccess(in.shape) ||
      !Require(Source(0).modes == Mode::kInput, "what is interpolated is not an input")) {
    return false;
  }
  if (in.op != Op::kInterpAtOffset) return operands_.size() == 1 || CheckIndex(1);
  return Require(Source(1).shape.components == 2 && Source(1).shape.bits >= 16,
                 "an interpolation offset is not two floats");
}

bool Verifier::CheckRegisterDeclaration(const Instruction& in) {
  if (!CheckTypeId(in.type)) return false;
  special_[place_.instruction] = 1;
  const Type& type = TypeOf(in);
  const TypeId leaf = type.is_array() ? type.element : in.type;
  return Require(place_.instruction < first_marker_,
                 "a register is declared outside the first block") &&
         RequireShape(in.shape, MakeShape(32), "a register's handle has the wrong shape") &&
         Require(shader_->types[leaf].is_leaf() && type.length != 0 && type.stride == 0 &&
                     leaf == TypeTable::Holding(shader_->types[leaf].shape()),
                 "a register holds an unsigned or bool leaf, or a plain array of them");
}

bool Verifier::CheckRegisterAccess(const Instruction& in) {
  if (!Require(Source(0).op == Op::kDeclReg, "the operand is not a register")) return false;
  const bool stores = in.shape.empty();
  const bool indirect = in.op == Op::kLoadRegIndirect || in.op == Op::kStoreRegIndirect;
  const Type& leaf = shader_->types[shader_->types.WithoutArrays(Source(0).type)];
  return RequireShape(stores ? Source(1).shape : in.shape, leaf.shape(),
                      "the value does not have the register's shape") &&
         (!stores || CheckWriteMask(in)) &&
         (!indirect ||
          (Require(TypeOf(Source(0)).is_array(), "a register that is no array is indexed") &&
           CheckIndex(in.operand_count - 1)));
}

bool Verifier::CheckOffsetAccess(const Instruction& in) {
  const bool stores = in.shape.empty();
  return CheckIndex(0) && CheckAlignment(in) && (!stores || CheckWriteMask(in)) &&
         Require((stores ? Source(1).shape : in.shape).bits >= 8,
                 "an access by offset is narrower than a byte") &&
         RequireAtMost(uint64_t{in.base} + in.range, shader_->constant_data.size(),
                       "a constant load's base and range pass the end of the data");
}

bool Verifier::CheckAlignment(const Instruction& in) {
  return Require(std::has_single_bit(in.align_mul) && in.align_offset < in.align_mul,
                 "an alignment is not a power of two with a smaller offset");
}

bool Verifier::CheckWriteMask(const Instruction& in) {
  return Require(in.write_mask <= LowBits(Source(1).shape.components),
                 "the write mask has a component that the value lacks");
}

bool Verifier::CheckDeref(unsigned operand) {
  return Require(IsDeref(Source(operand).op), "the operand is not a deref");
}

bool Verifier::CheckWritable() {
  return Require(!Source(0).modes.HasAny(kReadOnlyModes), "read-only memory is written");
}

bool Verifier::CheckIndex(unsigned operand) {
  const Shape shape = Source(operand).shape;
  return Require(shape.components == 1 && shape.bits >= 8,
                 "an index, offset or size is not one integer");
}

}  // namespace passdiff::ir
