#include "ir/builder.h"

#include <array>

#include "ir/bits.h"

namespace passdiff::ir {

ValueId Builder::Const(unsigned bits, std::span<const uint64_t> components) {
  const auto first = static_cast<uint32_t>(function_->literals.size());
  for (const uint64_t component : components) {
    function_->literals.push_back(component & LowBits(bits));
  }
  return Add({.op = Op::kConst, .shape = MakeShape(bits, components.size()), .index = first});
}

ValueId Builder::Splat(Shape shape, uint64_t value) {
  const auto first = static_cast<uint32_t>(function_->literals.size());
  for (unsigned i = 0; i < shape.components; ++i) {
    function_->literals.push_back(value & LowBits(shape.bits));
  }
  return Add({.op = Op::kConst, .shape = shape, .index = first});
}

ValueId Builder::Param(uint32_t index) {
  return Add({.op = Op::kParam, .shape = function_->parameters[index], .index = index});
}

ValueId Builder::Call(FunctionId callee, std::span<const Operand> arguments) {
  return Add({.op = Op::kCall, .index = callee.index()}, arguments);
}

ValueId Builder::Alu(Op op, Shape shape, std::span<const Operand> operands) {
  const bool exact = Info(op).attributes.Has(Attribute::kExact);
  return Add({.op = op, .exact = exact, .shape = shape}, operands);
}

ValueId Builder::Alu(Op op, std::initializer_list<ValueId> values) {
  const OpInfo& info = Info(op);
  Shape shape = {info.result.bits, info.result.components};
  std::array<Operand, kMaxAluOperands> operands;
  unsigned count = 0;
  for (const ValueId value : values) {
    const AluType& type = info.operand(count);
    if (shape.bits == 0 && type.bits == 0) shape.bits = (*this)[value].shape.bits;
    if (shape.components == 0) shape.components = (*this)[value].shape.components;
    operands[count++] = value;
  }
  return Alu(op, shape, std::span(operands).first(count));
}

ValueId Builder::Convert(Op op, unsigned bits, ValueId value) {
  return Alu(op, MakeShape(bits, (*this)[value].shape.components), {value});
}

ValueId Builder::Extract(ValueId vector, unsigned component) {
  return Alu(Op::kMov, MakeShape((*this)[vector].shape.bits), {Component(vector, component)});
}

ValueId Builder::Vec(std::span<const Operand> components) {
  const Shape shape = MakeShape((*this)[components[0].value].shape.bits, components.size());
  return Alu(components.size() == 1 ? Op::kMov : Op::kVec, shape, components);
}

ValueId Builder::DerefVar(VariableId variable) {
  const Variable& declared = shader_->variables[variable];
  return Add({.op = Op::kDerefVar,
              .shape = MakeShape(shader_->pointer_bits()),
              .modes = declared.mode(),
              .type = declared.type,
              .index = variable.index()});
}

Instruction Builder::DerefBelow(Op op, ValueId parent, uint32_t child) const {
  const Instruction& above = (*this)[parent];
  return {.op = op,
          .shape = above.shape,
          .modes = above.modes,
          .type = shader_->types.Child(above.type, child),
          .index = child};
}

ValueId Builder::DerefArray(ValueId parent, ValueId index) {
  return Add(DerefBelow(Op::kDerefArray, parent, 0), {parent, index});
}

ValueId Builder::DerefWildcard(ValueId parent) {
  return Add(DerefBelow(Op::kDerefWildcard, parent, 0), {parent});
}

ValueId Builder::DerefStruct(ValueId parent, uint32_t member) {
  return Add(DerefBelow(Op::kDerefStruct, parent, member), {parent});
}

ValueId Builder::DerefChild(ValueId parent, uint32_t index) {
  if (shader_->types[(*this)[parent].type].is_struct()) return DerefStruct(parent, index);
  return DerefArray(parent, Const((*this)[parent].shape.bits, index));
}

ValueId Builder::DerefCast(ValueId pointer, Modes modes, TypeId type, uint32_t stride) {
  const Shape shape = (*this)[pointer].shape;
  return Add({.op = Op::kDerefCast, .shape = shape, .modes = modes, .type = type, .stride = stride},
             {pointer});
}

ValueId Builder::DerefPtrAsArray(ValueId parent, ValueId index) {
  const Instruction& above = (*this)[parent];
  return Add(
      {.op = Op::kDerefPtrAsArray, .shape = above.shape, .modes = above.modes, .type = above.type},
      {parent, index});
}

ValueId Builder::Load(ValueId deref, AccessFlags access) {
  const Shape shape = shader_->types[(*this)[deref].type].shape();
  return Add({.op = Op::kLoad, .shape = shape, .access = access}, {deref});
}

ValueId Builder::Store(ValueId deref, ValueId value, uint32_t write_mask, AccessFlags access) {
  const auto mask = static_cast<uint16_t>(write_mask & LowBits((*this)[value].shape.components));
  return Add({.op = Op::kStore, .write_mask = mask, .access = access}, {deref, value});
}

ValueId Builder::Copy(ValueId destination, ValueId source, AccessFlags access,
                      AccessFlags source_access) {
  return Add({.op = Op::kCopy, .access = access, .source_access = source_access},
             {destination, source});
}

ValueId Builder::Phi(Shape shape, std::span<const PhiSource> sources) {
  const ValueId phi = Add({.op = Op::kPhi, .shape = shape});
  SetPhiSources(phi, sources);
  return phi;
}

void Builder::SetPhiSources(ValueId phi, std::span<const PhiSource> sources) {
  (*this)[phi].first_operand = static_cast<uint32_t>(function_->operands.size());
  (*this)[phi].operand_count = static_cast<uint32_t>(2 * sources.size());
  for (const PhiSource& source : sources) {
    function_->operands.emplace_back(source.edge);
    function_->operands.emplace_back(source.value);
  }
}

}  // namespace passdiff::ir
