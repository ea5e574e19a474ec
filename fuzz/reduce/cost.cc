#include "fuzz/reduce/cost.h"

#include <algorithm>
#include <bit>

#include "fuzz/reduce/strides.h"
#include "ir/bits.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz {
namespace {

using ir::Mode;
using ir::Op;

constexpr uint64_t kConstantWeight = 6;
// More than a constant, so that an index stays dynamic only if the failure needs that.
constexpr uint64_t kDynamicIndexWeight = kConstantWeight + 1;

uint64_t WeightOf(Op op) {
  switch (op) {
    case Op::kConst:
      return kConstantWeight;
    case Op::kElse:
    case Op::kEndIf:
    case Op::kEndLoop:
      return 1;
    case Op::kDerefVar:
    case Op::kDerefArray:
    case Op::kLoad:
    case Op::kStore:
    case Op::kUndef:
    case Op::kMov:
      return 8;
    case Op::kDerefStruct:
    case Op::kCopy:
      return 9;
    case Op::kDerefWildcard:
    case Op::kDerefPtrAsArray:
      return 16;
    default:
      return IsAlu(op) ? 9 : 15;
  }
}

uint64_t RankOf(Mode mode) {
  switch (mode) {
    case Mode::kFunction:
      return 0;
    case Mode::kPrivate:
    case Mode::kUniform:
      return 2;
    case Mode::kBuffer:
      return 4;
    default:
      return 6;
  }
}

// A member or an element counts for more than any change of a scalar.
uint64_t CostOfType(const ir::TypeTable& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  const uint64_t layout = type.stride != 0 ? 1 : 0;
  if (type.is_leaf()) {
    const uint64_t scalar = type.scalar == ir::Scalar::kU32 ? 0 : BitsOf(type.scalar) == 32 ? 1 : 2;
    return 8 * uint64_t{type.length} + scalar + layout;
  }
  if (type.is_struct()) {
    uint64_t cost = type.is_block ? 17 : 16;
    for (const ir::Member& member : types.Members(id)) {
      cost += CostOfType(types, member.type) + (member.has_offset ? 1 : 0);
    }
    return cost;
  }
  const uint64_t length = type.length != 0 ? type.length : ir::kMaxComponents;
  return CostOfType(types, type.element) + 8 * length + layout + (type.is_array() ? 8 : 10);
}

uint64_t CostOfDecorations(const ir::Decorations& decorations) {
  return decorations.qualifiers.size() + decorations.access.size() + decorations.component +
         (decorations.builtin != ir::Builtin::kNone ? 1 : 0) +
         (decorations.interpolation != ir::Interpolation::kNone ? 1 : 0);
}

void AddVariable(const ir::Shader& shader, const ir::Variable& variable, Cost& cost) {
  ++cost.variables;
  cost.types += CostOfType(shader.types, variable.type);
  cost.details += RankOf(variable.mode()) + CostOfDecorations(variable.decorations) +
                  static_cast<uint64_t>(variable.initializer.kind);
  for (const ir::Decorations& member : variable.members) {
    cost.details += 1 + CostOfDecorations(member);
  }
  cost.numbers += shader.types[variable.type].size + variable.decorations.set;
  for (const uint64_t scalar : variable.initializer.scalars) cost.numbers += CostOfNumber(scalar);
}

void AddInstruction(const ir::Shader& shader, const ir::Function& function, ir::ValueId id,
                    Cost& cost) {
  const ir::Instruction& in = function[id];
  cost.structure += in.op == Op::kCall || in.op == Op::kLoop ? 1 : 0;
  cost.instructions += WeightOf(in.op);
  if (in.op == Op::kDerefArray || in.op == Op::kDerefPtrAsArray) {
    cost.instructions +=
        function.AsConstant(function.OperandValue(id, 1)) ? 0 : kDynamicIndexWeight;
  }
  if (in.op == Op::kDerefCast || in.op == Op::kDeclReg)
    cost.types += CostOfType(shader.types, in.type);
  if (!IsDeref(in.op)) cost.types += in.shape.components + (in.shape.bits != 32 ? 1 : 0);
  cost.details += in.access.size() + in.source_access.size() + in.modes.size() +
                  (in.align_mul != 0 ? 1 : 0) + (in.stride != 0 ? 1 : 0);
  cost.details += IsStridelessStep(function, id) ? 2 : 0;
  if (in.op == Op::kAtomic || in.op == Op::kBarrier) cost.details += in.index;
  if (in.op == Op::kStore) {
    const unsigned components = function[function.OperandValue(id, 1)].shape.components;
    cost.details += in.write_mask != ir::LowBits(components) ? 1 : 0;
  }
  // Each use counts, so that a user may move to a simpler constant.
  for (const ir::Operand& operand : function.Operands(id)) {
    if (function[operand.value].op != Op::kConst) {
      ++cost.details;
      continue;
    }
    for (const uint64_t literal : function.Literals(operand.value)) {
      cost.numbers += CostOfNumber(literal);
    }
  }
}

void AddInputs(const ir::Inputs& inputs, Cost& cost) {
  cost.inputs = inputs.vectors.size() + inputs.aliases.size();
  for (const ir::Input& input : inputs.vectors) {
    cost.details += input.seed != 0 ? 1 : 0;
    for (const ir::SlotWords& given : input.given) {
      cost.numbers += 1 + given.words.size();
      for (const uint32_t word : given.words) cost.numbers += CostOfNumber(word);
    }
  }
}

void AddPipeline(const ir::Pipeline& pipeline, Cost& cost) {
  std::vector<passes::OpenStep> steps;
  passes::Bind(pipeline, steps);
  cost.passes = steps.size();
  for (const auto& [step, open] : steps) {
    for (size_t i = 0; i < step.pass->parameters.size(); ++i) {
      const passes::Parameter& parameter = step.pass->parameters[i];
      const uint32_t value = step.arguments[i];
      const bool is_modes = parameter.kind == passes::Parameter::Kind::kModes;
      if (value == parameter.samples.front()) continue;
      cost.details += 1;
      cost.numbers += is_modes ? std::popcount(value) : CostOfNumber(value);
    }
  }
}

}  // namespace

uint64_t CostOfNumber(uint64_t number) {
  constexpr uint64_t kSmall = 256;
  return number < kSmall ? number : kSmall + std::popcount(number);
}

Cost CostOf(const ir::Case& test_case) {
  const ir::Shader& shader = test_case.shader;
  Cost cost = {
      .structure = shader.functions.size(),
      .types = shader.constant_data.size() + shader.scratch_size,
      .details = 4 * static_cast<uint64_t>(shader.stage) + (test_case.spirv.idioms != 0 ? 1 : 0)};
  AddPipeline(test_case.pipeline, cost);
  AddInputs(test_case.inputs, cost);
  for (const ir::Variable& variable : shader.variables) AddVariable(shader, variable, cost);
  for (const ir::Function& function : shader.functions) {
    cost.instructions += function.parameters.size();
    for (const ir::ValueId id : function.body.ids()) AddInstruction(shader, function, id, cost);
  }
  return cost;
}

}  // namespace passdiff::fuzz
