#include "ir/shader.h"

#include "ir/bits.h"

namespace passdiff::ir {
namespace {

constexpr uint64_t Pair(uint32_t low, uint32_t high) { return low | uint64_t{high} << 32; }

template <typename... Values>
uint64_t MixAll(uint64_t hash, Values... values) {
  ((hash = Mix(hash, static_cast<uint64_t>(values))), ...);
  return hash;
}

uint64_t MixDecorations(uint64_t hash, const Decorations& d) {
  return MixAll(hash, d.mode, d.builtin, d.interpolation, d.component,
                Pair(d.qualifiers.bits(), d.access.bits()), d.location, Pair(d.set, d.binding));
}

class Fingerprinter {
 public:
  explicit Fingerprinter(const Shader& shader) : shader_(shader) {
    std::vector<uint32_t> counts(shader.functions.size() + 1);
    places_.reserve(shader.variables.size());
    for (const Variable& variable : shader.variables) {
      const uint32_t owner = variable.function ? variable.function.index() + 1 : 0;
      places_.push_back(Pair(owner, counts[owner]++));
    }
  }

  // A sum, so that only each variable's place among its owner's counts.
  uint64_t OfVariables() const {
    uint64_t sum = 0;
    for (const VariableId id : shader_.variables.ids()) {
      const Variable& variable = shader_.variables[id];
      const Initializer& initializer = variable.initializer;
      uint64_t hash = MixAll(places_[id], shader_.types[variable.type].hash, initializer.kind);
      hash = MixDecorations(hash, variable.decorations);
      for (const Decorations& member : variable.members) hash = MixDecorations(hash, member);
      for (const uint64_t scalar : initializer.scalars) hash = Mix(hash, scalar);
      if (initializer.pointee) hash = Mix(hash, places_[initializer.pointee]);
      sum += hash;
    }
    return sum;
  }

  // Instructions are hashed with their positions and summed, so that no hash waits for the last.
  uint64_t OfFunction(const Function& function) const {
    uint64_t hash = 0;
    for (const Shape shape : function.parameters) hash = MixAll(hash, shape.bits, shape.components);
    for (const ValueId id : function.body.ids()) hash += OfInstruction(function, id);
    return hash;
  }

 private:
  uint64_t OfInstruction(const Function& function, ValueId id) const {
    const Instruction& in = function[id];
    const uint32_t head = static_cast<uint32_t>(in.op) | (in.exact ? 0x100U : 0U) |
                          uint32_t{in.shape.bits} << 16 | uint32_t{in.shape.components} << 24;
    uint64_t hash = Mix(Pair(id.index(), head), ImmediatesOf(function, id));
    const bool is_alu = IsAlu(in.op);
    unsigned position = 0;
    for (const Operand& operand : function.Operands(id)) {
      hash = Mix(hash, operand.value.index());
      if (is_alu) hash += operand.swizzle.packed() & LowBits(4 * in.OperandWidth(position++));
    }
    return Mix(hash, 0);
  }

  uint64_t ImmediatesOf(const Function& function, ValueId id) const {
    const Instruction& in = function[id];
    uint64_t hash = Pair(in.modes.bits() | uint32_t{in.write_mask} << 16,
                         in.access.bits() | uint32_t{in.source_access.bits()} << 16);
    if (in.type) hash += shader_.types[in.type].hash;
    if ((in.base | in.range | in.stride | in.align_mul) != 0) {
      hash = MixAll(hash, Pair(in.base, in.range), in.stride, Pair(in.align_mul, in.align_offset));
    }
    switch (in.op) {
      case Op::kConst:
        for (const uint64_t literal : function.Literals(id)) hash = Mix(hash, literal);
        return hash;
      case Op::kDerefVar:
        return Mix(hash, places_[in.variable()]);
      case Op::kOpaque:
        return Mix(hash, shader_.opaque_names[in.index]);
      default:
        return Mix(hash, in.index);
    }
  }

  const Shader& shader_;
  IdVector<VariableId, uint64_t> places_;  // Each variable's owner, and its position there.
};

}  // namespace

void Function::ClearBody() {
  body.clear();
  operands.clear();
  literals.clear();
}

uint32_t Shader::CountInstructions() const {
  uint32_t count = 0;
  for (const Function& function : functions) {
    for (const Instruction& in : function.body) {
      if (!IsMarker(in.op) || in.op == Op::kIf || in.op == Op::kLoop) ++count;
    }
  }
  return count;
}

void Shader::Reset(size_t function_count) {
  stage = Stage::kCompute;
  types.clear();
  variables.clear();
  functions.resize(function_count);
  for (Function& function : functions) {
    function.name.clear();
    function.parameters.clear();
    function.ClearBody();
  }
  entry = {};
  constant_data.clear();
  scratch_size = 0;
  opaque_names.clear();
}

uint64_t Fingerprint(const Shader& shader) {
  const Fingerprinter fingerprinter(shader);
  uint64_t hash =
      MixAll(fingerprinter.OfVariables(), shader.stage, shader.entry.index(), shader.scratch_size);
  for (const uint8_t byte : shader.constant_data) hash = Mix(hash, byte);
  for (const Function& function : shader.functions) {
    hash = Mix(hash, fingerprinter.OfFunction(function));
  }
  return hash;
}

}  // namespace passdiff::ir
