// Appends instructions to a function, working out shapes, types and modes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "ir/shader.h"

namespace passdiff::ir {

struct PhiSource {
  ValueId edge;
  ValueId value;
};

// Adding an instruction invalidates references to the function's instructions and operands, and
// adding a function to the shader invalidates the builder.
class Builder {
 public:
  Builder(Shader& shader, FunctionId function)
      : shader_(&shader), function_(&shader.functions[function]) {}

  Shader& shader() const { return *shader_; }
  Function& function() const { return *function_; }
  Instruction& operator[](ValueId id) const { return (*function_)[id]; }

  // Appends any instruction. The operands must not lie in this function's own pool.
  ValueId Add(const Instruction& instruction, std::span<const Operand> operands) {
    const ValueId id = function_->body.Add(instruction);
    SetOperands(id, operands);
    return id;
  }
  ValueId Add(const Instruction& instruction, std::initializer_list<Operand> operands = {}) {
    return Add(instruction, std::span(operands));
  }
  void SetOperands(ValueId id, std::span<const Operand> operands) {
    (*this)[id].first_operand = static_cast<uint32_t>(function_->operands.size());
    (*this)[id].operand_count = static_cast<uint32_t>(operands.size());
    for (const Operand& operand : operands) function_->operands.push_back(operand);
  }

  // Constants are cut to their width.
  ValueId Const(unsigned bits, std::span<const uint64_t> components);
  ValueId Const(unsigned bits, uint64_t value) { return Splat(MakeShape(bits), value); }
  ValueId Splat(Shape shape, uint64_t value);
  ValueId Undef(Shape shape) { return Add({.op = Op::kUndef, .shape = shape}); }
  ValueId Param(uint32_t index);
  ValueId Call(FunctionId callee, std::span<const Operand> arguments);

  // Arithmetic with a given result shape. Float operations are marked exact.
  ValueId Alu(Op op, Shape shape, std::span<const Operand> operands);
  ValueId Alu(Op op, Shape shape, std::initializer_list<Operand> operands) {
    return Alu(op, shape, std::span(operands));
  }
  // Arithmetic on whole values, other than a conversion.
  ValueId Alu(Op op, std::initializer_list<ValueId> values);
  ValueId Convert(Op op, unsigned bits, ValueId value);
  ValueId Extract(ValueId vector, unsigned component);
  ValueId Vec(std::span<const Operand> components);

  ValueId DerefVar(VariableId variable);
  ValueId DerefArray(ValueId parent, ValueId index);
  ValueId DerefWildcard(ValueId parent);
  ValueId DerefStruct(ValueId parent, uint32_t member);
  // A member, or an element at a constant index.
  ValueId DerefChild(ValueId parent, uint32_t index);
  ValueId DerefCast(ValueId pointer, Modes modes, TypeId type, uint32_t stride = 0);
  ValueId DerefPtrAsArray(ValueId parent, ValueId index);

  ValueId Load(ValueId deref, AccessFlags access = {});
  ValueId Store(ValueId deref, ValueId value, uint32_t write_mask = UINT16_MAX,
                AccessFlags access = {});
  ValueId Copy(ValueId destination, ValueId source, AccessFlags access = {},
               AccessFlags source_access = {});

  // Each marker and jump returns its id, which is the name of the edge that it makes.
  ValueId If(ValueId condition) { return Add({.op = Op::kIf}, {condition}); }
  ValueId Else() { return Add({.op = Op::kElse}); }
  ValueId EndIf() { return Add({.op = Op::kEndIf}); }
  ValueId Loop() { return Add({.op = Op::kLoop}); }
  ValueId Continuing() { return Add({.op = Op::kContinuing}); }
  ValueId EndLoop() { return Add({.op = Op::kEndLoop}); }
  ValueId Jump(Op op) { return Add({.op = op}); }
  bool EndsInJump() const { return !function_->body.empty() && IsJump(function_->body.back().op); }

  // A loop's phis get their sources later, through SetPhiSources.
  ValueId Phi(Shape shape, std::span<const PhiSource> sources = {});
  void SetPhiSources(ValueId phi, std::span<const PhiSource> sources);

 private:
  Instruction DerefBelow(Op op, ValueId parent, uint32_t child) const;

  Shader* shader_;
  Function* function_;
};

}  // namespace passdiff::ir
