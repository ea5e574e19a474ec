// Checks every arithmetic opcode of the table, at every width, against Mesa's constant evaluator.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/random.h"
#include "interp/interpreter.h"
#include "ir/bits.h"
#include "ir/builder.h"
#include "ir/verify.h"
#include "passes/mesa/evaluate.h"

namespace passdiff::fuzz {
namespace {

using ir::AluType;
using ir::Op;
using passes::mesa::ConstantValue;
using Operands = std::vector<ConstantValue>;

constexpr unsigned kRounds = 3;

struct Signature {
  Op op;
  ir::Shape result;
  std::vector<ir::Shape> operands;
};

bool IsFloat(const AluType& type) { return type.kind == AluType::Kind::kFloat; }

unsigned MantissaBits(unsigned bits) {
  if (bits == 16) return 10;
  return bits == 32 ? 23 : 52;
}

double ToDouble(uint64_t value, unsigned bits) {
  const auto mantissa_bits = static_cast<int>(MantissaBits(bits));
  const uint64_t mantissa = value & ir::LowBits(mantissa_bits);
  const auto largest = static_cast<int>(ir::LowBits(bits - 1 - mantissa_bits));
  const int exponent = static_cast<int>(value >> mantissa_bits) & largest;
  const uint64_t digits = mantissa | uint64_t{exponent != 0 ? 1U : 0U} << mantissa_bits;
  double magnitude =
      std::ldexp(static_cast<double>(digits), std::max(exponent, 1) - largest / 2 - mantissa_bits);
  if (exponent == largest) magnitude = mantissa == 0 ? INFINITY : NAN;
  return (value >> (bits - 1)) != 0 ? -magnitude : magnitude;
}

// A tame float has a magnitude from 1/4 up to 4.
uint64_t RandomFloat(Random& random, unsigned bits, bool tame) {
  const unsigned mantissa_bits = MantissaBits(bits);
  const uint64_t largest = ir::LowBits(bits - 1 - mantissa_bits);
  const uint64_t one = largest / 2;
  const uint64_t exponent =
      tame
          ? one - 2 + random.Below(4)
          : random.OneOf<uint64_t>({0, 1, largest - 1, largest, one - 1, one,
                                    one + random.Below(66), one - random.Below(27), random.Bits()});
  const uint64_t mantissa =
      tame ? random.Bits()
           : random.OneOf<uint64_t>({0, 0, 1, UINT64_MAX, random.Bits(),
                                     random.Bits() << random.Below(mantissa_bits)});
  return uint64_t{random.Below(2)} << (bits - 1) | (exponent & largest) << mantissa_bits |
         (mantissa & ir::LowBits(mantissa_bits));
}

// A tame integer is small enough for a bit offset or an exponent.
uint64_t RandomInteger(Random& random, unsigned bits, bool tame) {
  if (tame) return random.Below(17) & ir::LowBits(bits);
  const uint64_t sign = uint64_t{1} << (bits - 1);
  const uint64_t power = uint64_t{1} << random.Below(bits);
  return ir::LowBits(bits) &
         random.OneOf<uint64_t>({0, 1, UINT64_MAX, sign, sign - 1, power, power - 1, -power,
                                 power + (power >> 24) + 1, random.Below(34), random.Below(17),
                                 random.Bits(), random.Bits() >> random.Below(64)});
}

Operands RandomOperands(Random& random, const Signature& signature, bool tame) {
  Operands operands;
  for (const ir::Shape shape : signature.operands) {
    const bool is_float = IsFloat(ir::Info(signature.op).operand(operands.size()));
    ConstantValue value{.shape = shape};
    for (unsigned i = 0; i < shape.components; ++i) {
      value.components[i] = is_float ? RandomFloat(random, shape.bits, tame)
                                     : RandomInteger(random, shape.bits, tame && !operands.empty());
    }
    const bool repeats = !operands.empty() && operands[0].shape == shape && random.OneIn(8);
    operands.push_back(repeats ? operands[0] : value);
  }
  return operands;
}

// Reads each operand from a binding of its own, and writes the result to the one after them.
ir::Shader MakeShader(const Signature& signature) {
  ir::Shader shader;
  shader.Reset(1);
  shader.entry = ir::FunctionId(0);
  ir::Builder builder(shader, shader.entry);
  const auto buffer = [&](ir::Shape shape) {
    const auto binding = static_cast<uint32_t>(shader.variables.size());
    const ir::Scalar scalar = ir::UnsignedScalar(shape.bits);
    const ir::TypeId type = shader.types.StridedVector(scalar, shape.components, 8);
    return builder.DerefVar(shader.variables.Add(
        {.type = type, .decorations = {.mode = ir::Mode::kBuffer, .binding = binding}}));
  };
  std::vector<ir::Operand> operands;
  operands.reserve(signature.operands.size());
  for (const ir::Shape shape : signature.operands)
    operands.emplace_back(builder.Load(buffer(shape)));
  const ir::ValueId result = builder.Alu(signature.op, signature.result, operands);
  builder.Store(buffer(signature.result), result);
  return shader;
}

ir::Input MakeInput(const Operands& operands) {
  ir::Input input;
  for (const ConstantValue& operand : operands) {
    ir::SlotWords given{.slot = {.index = static_cast<uint32_t>(input.given.size())}};
    for (unsigned i = 0; i < operand.shape.components; ++i) {
      given.words.push_back(static_cast<uint32_t>(operand.components[i]));
      given.words.push_back(static_cast<uint32_t>(operand.components[i] >> 32));
    }
    input.given.push_back(given);
  }
  return input;
}

std::optional<uint64_t> ResultOf(const interp::Observation& observation, unsigned component,
                                 unsigned bits) {
  const auto& words = observation.slots.back().words;
  const size_t first = size_t{2} * component;
  if (!words[first]) return std::nullopt;
  return (*words[first] | (bits == 64 ? uint64_t{*words[first + 1]} << 32 : 0)) & ir::LowBits(bits);
}

// Where the languages leave the result open and Mesa's C code does too.
bool IsOpenInMesa(Op op, const Operands& operands) {
  // Out of range, it overflows in C, flushes, or takes a 16-bit denormal for the float that it
  // becomes.
  constexpr std::array kOpen = {Op::kF2I,
                                Op::kF2U,
                                Op::kFrexpExponent,
                                Op::kLdexp,
                                Op::kFIsNormal,
                                Op::kUBitfieldExtract,
                                Op::kIBitfieldExtract,
                                Op::kBitfieldInsert};
  if (std::ranges::count(kOpen, op) != 0) return true;
  // On the way to 16 bits, it turns a double that is too large for 32 into a NaN.
  if (op == Op::kF2F && operands[0].shape.bits == 64) {
    return std::ranges::any_of(operands[0].components, [](uint64_t value) {
      return std::fabs(ToDouble(value, 64)) > std::numeric_limits<float>::max();
    });
  }
  if (op == Op::kIDiv || op == Op::kIRem || op == Op::kIMod) {
    return std::ranges::count(operands[1].components, ir::LowBits(operands[1].shape.bits)) != 0;
  }
  // When it packs, it keeps a NaN's payload, or converts the NaN to an integer.
  const bool packs_floats = op >= Op::kPackHalf && op <= Op::kPackUnorm8;
  return packs_floats && std::ranges::any_of(operands[0].components, [](uint64_t value) {
           return std::isnan(ToDouble(value, 32));
         });
}

class Checker {
 public:
  explicit Checker(const Signature& signature) : signature_(signature), random_(1) {}

  // Tame operands come first, which shows whether the opcode is only an approximation.
  void Check(const ir::Shader& shader) {
    for (unsigned round = 0; round < kRounds && !testing::Test::HasFailure(); ++round) {
      tame_ = round == 0;
      std::vector<Operands> operands;
      ir::Inputs inputs;
      for (unsigned i = 0; i < ir::kMaxInputs; ++i) {
        operands.push_back(RandomOperands(random_, signature_, tame_));
        inputs.vectors.push_back(MakeInput(operands.back()));
      }
      strict_.RunReference(shader, inputs);
      loose_.RunReference(shader, inputs, {.loose_arithmetic = true});
      for (unsigned i = 0; i < operands.size() && !testing::Test::HasFailure(); ++i) {
        CheckInput(i, operands[i]);
      }
      if (tame_)
        approximates_ = agreed_ == 0 && IsFloat(ir::Info(signature_.op).result) &&
                        !ir::Info(signature_.op).converts;
    }
    EXPECT_TRUE(testing::Test::HasFailure() || compared_ > ir::kMaxInputs / 8) << compared_;
  }

 private:
  void CheckInput(uint32_t input, const Operands& operands) {
    const ir::Shape shape = signature_.result;
    const interp::Observation strict = strict_.Observe(input);
    const interp::Observation loose = loose_.Observe(input);
    bool all_agreed = true;
    for (unsigned i = 0; i < shape.components; ++i)
      all_agreed &= ResultOf(loose, i, shape.bits).has_value();
    if (!all_agreed && IsOpenInMesa(signature_.op, operands)) return;

    const ConstantValue mesa = passes::mesa::EvaluateConstants(signature_.op, shape, operands);
    for (unsigned i = 0; i < shape.components; ++i) {
      const uint64_t ours = ResultOf(strict, i, shape.bits).value();
      const bool agreed = ResultOf(loose, i, shape.bits).has_value();
      agreed_ += agreed ? 1 : 0;
      if (!agreed && approximates_ && !tame_) continue;
      ++compared_;
      if (ours == mesa.components[i] || (!agreed && IsClose(ours, mesa.components[i]))) continue;
      testing::Message message;
      for (const ConstantValue& operand : operands) {
        message << std::hex << " (" << operand.components[0] << ", " << operand.components[1]
                << ")";
      }
      ADD_FAILURE() << "component " << i << " of" << message << " is " << std::hex << ours
                    << ", and in Mesa " << mesa.components[i];
    }
  }

  // For a result on which implementations may differ.
  bool IsClose(uint64_t ours, uint64_t theirs) const {
    if (!IsFloat(ir::Info(signature_.op).result)) return false;
    const unsigned bits = signature_.result.bits;
    const double a = ToDouble(ours, bits);
    const double b = ToDouble(theirs, bits);
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
    // Mesa computes some functions of doubles in single precision, and rounds some conversions
    // twice.
    const bool converts = ir::Info(signature_.op).converts;
    if (converts) return std::max(ours, theirs) - std::min(ours, theirs) <= 1;
    return a == b || (tame_ && std::fabs(a - b) <= (bits == 16 ? 2e-3 : 1e-5) * (1 + std::fabs(b)));
  }

  const Signature& signature_;
  Random random_;
  interp::Interpreter strict_;
  interp::Interpreter loose_;
  bool tame_ = false;
  bool approximates_ = false;
  unsigned agreed_ = 0;
  unsigned compared_ = 0;
};

Signature MakeSignature(Op op, unsigned result_bits, unsigned operand_bits) {
  const ir::OpInfo& info = ir::Info(op);
  const auto shape = [](const AluType& type, unsigned bits) {
    return ir::MakeShape(type.bits != 0 ? type.bits : bits,
                         type.components != 0 ? type.components : 2);
  };
  Signature signature{op, shape(info.result, result_bits), {}};
  const unsigned count = info.operand_count == ir::kVariadic ? 2 : info.operand_count;
  for (unsigned i = 0; i < count; ++i)
    signature.operands.push_back(shape(info.operand(i), operand_bits));
  return signature;
}

class ArithmeticTest : public testing::TestWithParam<Op> {};

// The verifier decides which widths an opcode has.
TEST_P(ArithmeticTest, AgreesWithMesa) {
  std::vector<uint64_t> checked;
  for (const unsigned result_bits : {1, 8, 16, 32, 64}) {
    for (const unsigned operand_bits : {1, 8, 16, 32, 64}) {
      const Signature signature = MakeSignature(GetParam(), result_bits, operand_bits);
      const ir::Shader shader = MakeShader(signature);
      const uint64_t fingerprint = ir::Fingerprint(shader);
      // The verifier allows a 64-bit bool as an operand, but the evaluator has none.
      if (GetParam() == Op::kB2B && operand_bits == 64) continue;
      if (ir::Verify(shader) || std::ranges::count(checked, fingerprint) != 0) continue;
      checked.push_back(fingerprint);
      SCOPED_TRACE(testing::Message() << operand_bits << " bits to " << result_bits);
      Checker(signature).Check(shader);
    }
  }
  EXPECT_FALSE(checked.empty());
}

std::vector<Op> ArithmeticOpcodes() {
  std::vector<Op> opcodes;
  for (unsigned i = 0; i < ir::kOpCount; ++i) {
    if (ir::IsAlu(static_cast<Op>(i))) opcodes.push_back(static_cast<Op>(i));
  }
  return opcodes;
}

INSTANTIATE_TEST_SUITE_P(Table, ArithmeticTest, testing::ValuesIn(ArithmeticOpcodes()),
                         [](const auto& info) { return std::string(ir::Info(info.param).name); });

}  // namespace
}  // namespace passdiff::fuzz
