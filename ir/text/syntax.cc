#include "ir/text/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "ir/bits.h"
#include "ir/names.h"

namespace passdiff::ir {
namespace {

constexpr std::string_view kNarrowLetters = "xyzw";
constexpr std::string_view kWideLetters = "abcdefghijklmnop";

class Inference {
 public:
  Inference(const Shader& shader, const Function& function, ValueId id,
            std::span<const Operand> operands)
      : shader_(shader), function_(function), id_(id), operands_(operands) {}

  // The parser knows only the instructions that come earlier, so no others count.
  Instruction Source(size_t operand) const {
    if (operand >= operands_.size() || operands_[operand].value >= id_) return {};
    return function_[operands_[operand].value];
  }

  TypeId TypeOf(const Instruction& in) const {
    if (in.op == Op::kDerefVar) {
      return shader_.variables.contains(in.variable()) ? shader_.variables[in.variable()].type
                                                       : TypeId();
    }
    const TypeId parent = Source(0).type;
    if (!shader_.types.contains(parent)) return {};
    if (in.op == Op::kDerefCast || in.op == Op::kDerefPtrAsArray) return parent;
    const Type& above = shader_.types[parent];
    if (in.op != Op::kDerefStruct) return above.element;
    return above.is_struct() && in.index < above.length ? shader_.types.Child(parent, in.index)
                                                        : TypeId();
  }

  Modes ModesOf(const Instruction& in) const {
    if (in.op == Op::kModeIs) return {};
    if (in.op != Op::kDerefVar) return Source(0).modes;
    if (!shader_.variables.contains(in.variable())) return {};
    return Modes::FromBits(1U << static_cast<unsigned>(shader_.variables[in.variable()].mode()) %
                                     16);
  }

  Shape ShapeOf(const Instruction& in) const {
    if (IsAlu(in.op)) return AluShape(in);
    switch (in.op) {
      case Op::kConst:
        return MakeShape(32, in.shape.components);
      case Op::kPhi:
        return Source(1).shape;
      case Op::kParam:
        return in.index < function_.parameters.size() ? function_.parameters[in.index] : Shape{};
      case Op::kDerefVar:
      case Op::kResourceIndex:
        return MakeShape(shader_.pointer_bits());
      case Op::kModeIs:
        return MakeShape(1);
      case Op::kArrayLength:
        return MakeShape(32);
      default:
        break;
    }
    if (IsDeref(in.op) || in.op == Op::kLoadDescriptor) return Source(0).shape;
    TypeId accessed = Source(0).type;
    if (in.op == Op::kOpaque || !shader_.types.contains(accessed)) return MakeShape(32);
    if (Source(0).op == Op::kDeclReg) accessed = shader_.types.WithoutArrays(accessed);
    return shader_.types[accessed].is_leaf() ? shader_.types[accessed].shape() : MakeShape(32);
  }

 private:
  Shape AluShape(const Instruction& in) const {
    const OpInfo& info = Info(in.op);
    unsigned bits = info.result.bits;
    const size_t count = std::min<size_t>(operands_.size(), kMaxAluOperands);
    for (unsigned i = 0; i < count && bits == 0 && !info.converts; ++i) {
      if (info.operand(i).bits == 0) bits = Source(i).shape.bits;
    }
    return MakeShape(bits != 0 ? bits : 32, in.shape.components);
  }

  const Shader& shader_;
  const Function& function_;
  ValueId id_;
  std::span<const Operand> operands_;
};

}  // namespace

NameList FlagNamesOf(Attribute attribute) {
  switch (attribute) {
    case Attribute::kModes:
      return NamesOf(Mode{});
    case Attribute::kSemantics:
      return NamesOf(Semantic{});
    case Attribute::kAccess:
    case Attribute::kSourceAccess:
      return NamesOf(Access{});
    default:
      return {};
  }
}

bool IsPlainName(std::string_view text) {
  return !text.empty() && !IsDigit(text[0]) && std::ranges::all_of(text, IsNameCharacter);
}

std::string Quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      quoted += {'\\', c};
    } else if (c == '\n') {
      quoted += "\\n";
    } else if (c < ' ' || c > '~') {
      quoted += fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

std::optional<TypeId> FindLeafType(std::string_view name) {
  const size_t cross = name.find('x');
  const std::optional<Scalar> scalar = FromName<Scalar>(name.substr(0, cross));
  if (!scalar) return std::nullopt;
  if (cross == std::string_view::npos) return TypeTable::Vector(*scalar);
  unsigned width = 0;
  const char* end = std::from_chars(name.begin() + cross + 1, name.end(), width).ptr;
  if (end != name.end() || !IsValidWidth(width)) return std::nullopt;
  return TypeTable::Vector(*scalar, width);
}

bool IsReservedTypeName(std::string_view name) {
  return FindLeafType(name) || (name.size() == 6 && name.starts_with("mat") && IsDigit(name[3]) &&
                                name[4] == 'x' && IsDigit(name[5]));
}

std::string_view ComponentLetters(unsigned width) {
  return width <= kNarrowLetters.size() ? kNarrowLetters : kWideLetters;
}

std::optional<unsigned> FindComponent(char letter) {
  for (const std::string_view letters : {kNarrowLetters, kWideLetters}) {
    const size_t found = letters.find(letter);
    if (found != std::string_view::npos) return static_cast<unsigned>(found);
  }
  return std::nullopt;
}

std::string_view EdgeLabel(Op op) {
  switch (op) {
    case Op::kElse:
      return "then";
    case Op::kEndIf:
      return "else";
    case Op::kLoop:
      return "entry";
    case Op::kContinuing:
      return "body";
    case Op::kEndLoop:
      return "back";
    default:
      return op < Op::kCount ? Info(op).name : "?";
  }
}

Instruction Infer(const Shader& shader, const Function& function, ValueId id, const Instruction& in,
                  std::span<const Operand> operands) {
  const Inference inference(shader, function, id, operands);
  const OpInfo& info = Info(in.op);
  Instruction inferred{.op = in.op, .exact = info.attributes.Has(Attribute::kExact)};
  if (info.attributes.HasAny(kKeylessAttributes)) inferred.index = in.index;
  if (info.has_result) inferred.shape = inference.ShapeOf(in);
  if (IsDeref(in.op)) inferred.type = inference.TypeOf(in);
  if (info.attributes.Has(Attribute::kModes)) inferred.modes = inference.ModesOf(in);
  if (info.attributes.Has(Attribute::kWriteMask)) {
    inferred.write_mask = static_cast<uint16_t>(LowBits(inference.Source(1).shape.components));
  }
  if (info.attributes.Has(Attribute::kAlignMul) && !IsDeref(in.op)) {
    const Shape written = in.shape.empty() ? inferred.shape : in.shape;
    inferred.align_mul = (info.has_result ? written : inference.Source(1).shape).bits / 8;
  }
  return inferred;
}

}  // namespace passdiff::ir
