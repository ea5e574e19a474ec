// Parses an instruction's operands and attributes, as its row in the opcode table describes them.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ir/attribute.h"
#include "ir/text/body_parser.h"
#include "ir/text/syntax.h"

namespace passdiff::ir {

ValueId BodyParser::ParseInstruction(Op op, Shape written) {
  if (op == Op::kConst) return ParseConst(written);
  const OpInfo& info = Info(op);
  Instruction in{.op = op, .shape = written};
  for (const Attribute attribute : info.attributes& kLeadingAttributes) {
    SetAttribute(in, attribute, ParseAttribute(attribute));
  }
  operands_.clear();
  if (op == Op::kPhi) {
    ParsePhiSources();
  } else {
    ParseOperands(in);
  }
  if (info.attributes.Has(Attribute::kMember)) {
    scanner_.Expect(',');
    in.index = ParseMember(operands_[0].value);
  }
  in = Infer(shader_, function_, function_.body.next_id(), in, operands_);
  if (!written.empty()) in.shape = written;
  ParseKeyedAttributes(in);
  if (op == Op::kCall) source_.calls.push_back({function_.body.next_id(), callee_});
  return Add(in, operands_);
}

void BodyParser::ParseKeyedAttributes(Instruction& in) {
  const OpInfo& info = Info(in.op);
  const Attributes keyed = info.attributes - kKeylessAttributes;
  while (const std::optional<std::string_view> key = scanner_.AcceptKey()) {
    const std::optional<Attribute> attribute = FromName<Attribute>(*key);
    if (!attribute || !keyed.Has(*attribute)) {
      scanner_.FailAt(*key, fmt::format("`{}` has no attribute `{}`; it takes {}", info.name, *key,
                                        NameOf(keyed)));
    }
    SetAttribute(in, *attribute, ParseAttribute(*attribute));
  }
}

uint32_t BodyParser::ParseAttribute(Attribute attribute) {
  switch (attribute) {
    case Attribute::kType:
      return declarations_.ParseType().index();
    case Attribute::kVariable:
      return declarations_.ParseVariableUse().index();
    case Attribute::kCallee: {
      callee_ = scanner_.Label("a function's name");
      const auto found = scope_.functions.find(callee_);
      return (found != scope_.functions.end() ? found->second : FunctionId()).index();
    }
    case Attribute::kName: {
      const auto [entry, added] =
          scope_.opaque_names.emplace(scanner_.Quoted(), shader_.opaque_names.size());
      if (added) shader_.opaque_names.push_back(entry->first);
      return entry->second;
    }
    case Attribute::kAtomicOp:
      return scanner_.OneOf(NamesOf(AtomicOp{}), "an atomic operation");
    case Attribute::kWriteMask:
      return ParseWriteMask();
    case Attribute::kExact:
      return scanner_.ScalarOf(scanner_.NumberToken(), Scalar::kBool);
    default: {
      const NameList flags = FlagNamesOf(attribute);
      return flags.empty() ? scanner_.Unsigned() : scanner_.SetOf(flags);
    }
  }
}

uint32_t BodyParser::ParseWriteMask() {
  if (IsDigit(scanner_.Peek())) return scanner_.Unsigned(UINT16_MAX);
  const std::string_view letters = scanner_.Word("a write mask");
  uint32_t mask = 0;
  for (const char letter : letters) {
    const std::optional<unsigned> component = FindComponent(letter);
    if (!component) scanner_.FailAt(letters, "a write mask is made of `xyzw`, or of `a` to `p`");
    mask |= 1U << *component;
  }
  return mask;
}

uint32_t BodyParser::ParseMember(ValueId parent) {
  if (IsDigit(scanner_.Peek())) return scanner_.Unsigned();
  const std::string_view name = scanner_.Word("a member's name");
  const TypeId type = function_[parent].type;
  if (!type || !shader_.types[type].is_struct()) {
    scanner_.FailAt(name, fmt::format("member `{}` is taken of what is not a struct", name));
  }
  const std::span<const Member> members = shader_.types.Members(type);
  const auto found = std::ranges::find(members, name, &Member::name);
  if (found == members.end()) {
    scanner_.FailAt(name, fmt::format("the struct has no member `{}`", name));
  }
  return static_cast<uint32_t>(found - members.begin());
}

ValueId BodyParser::ParseConst(Shape written) {
  std::vector<std::string_view> numbers;
  do {
    for (uint32_t depth = 0; scanner_.NextItem(depth);) numbers.push_back(scanner_.NumberToken());
  } while (scanner_.Accept(','));
  if (numbers.empty()) scanner_.FailExpecting("a number");
  const bool is_bool = numbers[0] == "true" || numbers[0] == "false";
  return AddConst(numbers, written.empty() ? MakeShape(is_bool ? 1 : 32, numbers.size()) : written);
}

// A lone number fills every component.
ValueId BodyParser::AddConst(std::span<const std::string_view> numbers, Shape shape) {
  if (numbers.size() > kMaxComponents) {
    scanner_.FailAt(numbers[0],
                    fmt::format("a constant has at most {} components", kMaxComponents));
  }
  if (numbers.size() != 1 && numbers.size() != shape.components) {
    scanner_.FailAt(numbers[0], fmt::format("{} numbers are given for {} components",
                                            numbers.size(), shape.components));
  }
  const auto first = static_cast<uint32_t>(function_.literals.size());
  for (unsigned i = 0; i < shape.components; ++i) {
    function_.literals.push_back(
        scanner_.ScalarOf(numbers[i % numbers.size()], UnsignedScalar(shape.bits)));
  }
  return Add({.op = Op::kConst, .shape = shape, .index = first});
}

ValueId BodyParser::AddInferred(const Instruction& in, std::span<const Operand> operands) {
  return Add(Infer(shader_, function_, function_.body.next_id(), in, operands), operands);
}

ValueId BodyParser::ParsePath(ValueId deref) {
  while (true) {
    std::array<Operand, 2> operands = {deref};
    const std::span<const Operand> parent = std::span(operands).first(1);
    if (scanner_.AcceptAdjacent('.')) {
      deref = AddInferred({.op = Op::kDerefStruct, .index = ParseMember(deref)}, parent);
      continue;
    }
    if (!scanner_.AcceptAdjacent('[')) return deref;
    if (scanner_.Accept('*')) {
      deref = AddInferred({.op = Op::kDerefWildcard}, parent);
    } else {
      operands[1] = scanner_.Accept('%') ? Find(scanner_.Label("a value's name"))
                                         : AddConst(std::array{scanner_.NumberToken()},
                                                    MakeShape(function_[deref].shape.bits));
      deref = AddInferred({.op = Op::kDerefArray}, operands);
    }
    scanner_.Expect(']');
  }
}

BodyParser::OperandText BodyParser::ParseOperand(bool swizzled) {
  OperandText text{.position = scanner_.Position()};
  ValueId& value = text.operand.value;
  if (scanner_.Peek() == '@') {
    value = ParsePath(
        AddInferred({.op = Op::kDerefVar, .index = declarations_.ParseVariableUse().index()}, {}));
  } else if (scanner_.Accept('%')) {
    value = Find(scanner_.Label("a value's name"));
    if (!swizzled && IsDeref(function_[value].op)) value = ParsePath(value);
  } else {
    if (scanner_.AtStatementEnd()) scanner_.FailExpecting("an operand");
    for (uint32_t depth = 0; scanner_.NextItem(depth);) {
      text.numbers.push_back(scanner_.NumberToken());
    }
    if (text.numbers.empty()) scanner_.FailAt(text.position, "the list is empty");
    text.width = text.numbers.size() == 1 ? 0 : text.numbers.size();
    return text;
  }
  text.width = function_[value].shape.components;
  if (!scanner_.AcceptAdjacent('.')) return text;
  const std::string_view letters = scanner_.Word("a swizzle");
  if (!swizzled) scanner_.FailAt(letters, "only arithmetic takes a swizzle: use a `mov`");
  text.width = 0;
  for (const char letter : letters) {
    const std::optional<unsigned> component = FindComponent(letter);
    if (!component || text.width == kMaxComponents) {
      scanner_.FailAt(letters, "a swizzle is at most 16 of `xyzw`, or of `a` to `p`");
    }
    text.operand.swizzle.Set(text.width++, *component);
  }
  return text;
}

void BodyParser::ParseOperands(Instruction& in) {
  const OpInfo& info = Info(in.op);
  const bool variadic = info.operand_count == kVariadic;
  texts_.clear();
  while (variadic ? !scanner_.AtStatementEnd() : texts_.size() < info.operand_count) {
    if (!texts_.empty()) scanner_.Expect(',');
    texts_.push_back(ParseOperand(IsAlu(in.op)));
  }
  if (IsAlu(in.op)) FitAluWidths(in);
  for (unsigned i = 0; i < texts_.size(); ++i) {
    OperandText& text = texts_[i];
    if (!text.numbers.empty()) text.operand = AddConst(text.numbers, ShapeForNumber(in, i));
    operands_.push_back(text.operand);
  }
}

// Gives the result its number of components, which each operand must agree with.
void BodyParser::FitAluWidths(Instruction& in) const {
  const OpInfo& info = Info(in.op);
  size_t width = info.operand_count == kVariadic ? texts_.size() : info.result.components;
  if (width == 0) width = in.shape.components;
  for (size_t i = 0; width == 0 && i < texts_.size(); ++i) width = texts_[i].width;
  in.shape.components = std::clamp<size_t>(width, 1, kMaxComponents);
  for (unsigned i = 0; i < texts_.size(); ++i) {
    if (texts_[i].width == 0 || texts_[i].width == in.OperandWidth(i)) continue;
    scanner_.FailAt(texts_[i].position,
                    fmt::format("the operand has {} components, and `{}` reads {}", texts_[i].width,
                                info.name, in.OperandWidth(i)));
  }
}

Shape BodyParser::ShapeForNumber(const Instruction& in, unsigned operand) const {
  const OpInfo& info = Info(in.op);
  const OperandText& text = texts_[operand];
  const bool is_bool = text.numbers[0] == "true" || text.numbers[0] == "false";
  const Shape plain = MakeShape(is_bool ? 1 : 32, text.numbers.size());
  if (IsAlu(in.op)) {
    unsigned bits = info.operand(operand).bits;
    for (unsigned i = 0; bits == 0 && i < texts_.size(); ++i) {
      const ValueId other = texts_[i].operand.value;
      if (other && info.operand(i).bits == 0) bits = function_[other].shape.bits;
    }
    if (bits == 0 && info.result.bits == 0 && !info.converts) bits = in.shape.bits;
    return MakeShape(bits != 0 ? bits : plain.bits, in.OperandWidth(operand));
  }
  if (in.op == Op::kCall && in.callee()) {
    const std::vector<Shape>& parameters = shader_.functions[in.callee()].parameters;
    return operand < parameters.size() ? parameters[operand] : plain;
  }
  if (operand == 0) return plain;
  const Instruction& first = function_[texts_[0].operand.value];
  if (IsDeref(in.op) || in.op == Op::kMemcpy) return MakeShape(first.shape.bits);
  const bool is_data = info.attributes.Has(Attribute::kWriteMask)
                           ? operand == 1
                           : in.op == Op::kAtomic || in.op == Op::kAtomicSwap;
  if (!is_data || !first.type) return plain;
  const Type& leaf = shader_.types[shader_.types.WithoutArrays(first.type)];
  return leaf.is_leaf() ? leaf.shape() : plain;
}

}  // namespace passdiff::ir
