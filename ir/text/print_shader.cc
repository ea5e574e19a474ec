// Prints shaders, also those that do not verify.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "ir/attribute.h"
#include "ir/names.h"
#include "ir/text.h"
#include "ir/text/labels.h"
#include "ir/text/list_writer.h"
#include "ir/text/number.h"
#include "ir/text/syntax.h"

namespace passdiff::ir {
namespace {

template <typename Enum>
std::string NameOrNumber(Enum value) {
  const auto index = static_cast<size_t>(value);
  return index < NamesOf(value).size() ? std::string(NameOf(value)) : std::to_string(index);
}

std::string ShapeText(Shape shape) {
  const std::string scalar = shape.bits == 1 ? "bool" : fmt::format("u{}", shape.bits);
  return shape.components == 1 ? scalar : fmt::format("{}x{}", scalar, shape.components);
}

std::string MaskText(uint32_t mask, unsigned width) {
  const std::string_view letters = ComponentLetters(mask > 15 ? kMaxComponents : width);
  std::string text;
  for (unsigned i = 0; i < letters.size(); ++i) {
    if ((mask >> i & 1) != 0) text += letters[i];
  }
  return text.empty() ? "0" : text;
}

std::string DecorationsText(const Decorations& d, Mode implied_mode) {
  constexpr Modes kBound = {Mode::kBuffer, Mode::kUniformBuffer, Mode::kGlobal};
  std::string text;
  if (d.mode != implied_mode) text += " mode=" + NameOrNumber(d.mode);
  if (d.builtin != Builtin::kNone) text += " builtin=" + NameOrNumber(d.builtin);
  if (d.location != kNoLocation) text += fmt::format(" location={}", d.location);
  if (d.component != 0) text += fmt::format(" component={}", d.component);
  if (d.set != 0) text += fmt::format(" set={}", d.set);
  if (d.binding != 0 || (d.mode <= Mode::kConstant && kBound.Has(d.mode))) {
    text += fmt::format(" binding={}", d.binding);
  }
  if (d.interpolation != Interpolation::kNone) {
    text += " interpolation=" + NameOrNumber(d.interpolation);
  }
  if (!d.qualifiers.empty()) text += " qualifiers=" + NameOf(d.qualifiers);
  if (!d.access.empty()) text += " access=" + NameOf(d.access);
  return text;
}

class InstructionPrinter {
 public:
  InstructionPrinter(const Shader& shader, const ShaderLabels& labels, const Function& function)
      : shader_(shader), labels_(labels), function_(function), values_(labels.OfValues(function)) {}

  std::string Line(ValueId id) const {
    const Instruction& in = function_[id];
    if (in.op >= Op::kCount) return "?";
    if (in.op == Op::kIf) return "if" + OperandsText(id) + " {";
    if (in.op == Op::kLoop) return "loop {";
    if (in.op == Op::kEndIf || in.op == Op::kEndLoop) return "}";
    const OpInfo& info = Info(in.op);
    if (IsMarker(in.op)) return fmt::format("}} {} {{", info.name);

    const Instruction inferred = Infer(shader_, function_, id, in, OperandsIfSound(function_, id));
    std::string text;
    if (info.has_result) {
      const bool implied =
          in.shape == inferred.shape || (in.op == Op::kConst && in.shape.bits == 1);
      text = fmt::format("%{}{} = ", values_[id], implied ? "" : ": " + ShapeText(in.shape));
    }
    text += info.name;
    for (const Attribute attribute : info.attributes& kLeadingAttributes) {
      text += " " + AttributeText(id, attribute);
    }
    text += in.op == Op::kPhi ? SourcesText(id) : OperandsText(id);
    for (const Attribute attribute : info.attributes - kLeadingAttributes) {
      if (kKeylessAttributes.Has(attribute)) {
        text += (in.operand_count == 0 ? " " : ", ") + AttributeText(id, attribute);
      } else if (GetAttribute(in, attribute) != GetAttribute(inferred, attribute)) {
        text += fmt::format(" {}={}", NameOf(attribute), AttributeText(id, attribute));
      }
    }
    return text;
  }

 private:
  Instruction Source(ValueId id, size_t operand) const {
    const std::span<const Operand> operands = OperandsIfSound(function_, id);
    if (operand >= operands.size() || !function_.body.contains(operands[operand].value)) return {};
    return function_[operands[operand].value];
  }
  std::string ValueText(ValueId id) const {
    return values_.contains(id) ? "%" + values_[id] : "%?";
  }

  std::string OperandsText(ValueId id) const {
    const Instruction& in = function_[id];
    const std::span<const Operand> operands = OperandsIfSound(function_, id);
    std::string text;
    for (unsigned i = 0; i < operands.size(); ++i) {
      text += (i == 0 ? " " : ", ") + ValueText(operands[i].value);
      if (!IsAlu(in.op) || i >= Info(in.op).operand_count) continue;
      text += SwizzleText(operands[i].swizzle, std::min(in.OperandWidth(i), kMaxComponents),
                          Source(id, i).shape.components);
    }
    return text;
  }

  static std::string SwizzleText(Swizzle swizzle, unsigned width, unsigned source_width) {
    bool whole = width == source_width;
    for (unsigned i = 0; i < width; ++i) {
      whole = whole && swizzle[i] == i;
      source_width = std::max(source_width, swizzle[i] + 1);
    }
    if (whole) return "";
    std::string text = ".";
    for (unsigned i = 0; i < width; ++i) text += ComponentLetters(source_width)[swizzle[i]];
    return text;
  }

  std::string SourcesText(ValueId id) const {
    const std::span<const Operand> operands = OperandsIfSound(function_, id);
    std::string text;
    for (size_t i = 0; i + 1 < operands.size(); i += 2) {
      text += fmt::format("{}{}: {}", i == 0 ? " " : ", ", EdgeLabel(Source(id, i).op),
                          ValueText(operands[i + 1].value));
    }
    return text;
  }

  std::string AttributeText(ValueId id, Attribute attribute) const {
    const Instruction& in = function_[id];
    const uint32_t value = GetAttribute(in, attribute);
    switch (attribute) {
      case Attribute::kType:
        return labels_.Of(in.type);
      case Attribute::kLiteral: {
        std::string text;
        for (const uint64_t literal : LiteralsIfSound(function_, id)) {
          text += (text.empty() ? "" : ", ") + FormatBits(literal, in.shape.bits);
        }
        return text;
      }
      case Attribute::kVariable:
        return fmt::format("@{}", labels_.Of(in.variable()));
      case Attribute::kMember:
        return labels_.OfMember(Source(id, 0).type, value);
      case Attribute::kCallee:
        return std::string(labels_.Of(in.callee()));
      case Attribute::kName:
        return value < shader_.opaque_names.size() ? Quote(shader_.opaque_names[value]) : "?";
      case Attribute::kAtomicOp:
        return NameOrNumber(in.atomic_op());
      case Attribute::kWriteMask:
        return MaskText(value, Source(id, 1).shape.components);
      case Attribute::kExact:
        return in.exact ? "true" : "false";
      default: {
        const NameList flags = FlagNamesOf(attribute);
        return flags.empty() ? std::to_string(value) : JoinNames(flags, value);
      }
    }
  }

  const Shader& shader_;
  const ShaderLabels& labels_;
  const Function& function_;
  IdVector<ValueId, std::string> values_;
};

class ShaderPrinter {
 public:
  explicit ShaderPrinter(const Shader& shader) : shader_(shader), labels_(shader) {}

  std::string Run() && {
    out_ = "stage " + NameOrNumber(shader_.stage) + "\n";
    if (shader_.scratch_size != 0) out_ += fmt::format("scratch_size {}\n", shader_.scratch_size);
    if (!shader_.constant_data.empty()) PrintConstantData();
    if (!labels_.structs().empty()) out_ += '\n';
    for (const TypeId id : labels_.structs()) PrintStruct(id);
    if (!labels_.VariablesOf({}).empty()) out_ += '\n';
    for (const VariableId id : labels_.VariablesOf({})) PrintVariable(id, "");
    for (const FunctionId id : shader_.functions.ids()) PrintFunction(id);
    return std::move(out_);
  }

 private:
  void PrintConstantData() {
    const std::vector<uint8_t>& data = shader_.constant_data;
    const unsigned step = data.size() % 4 == 0 ? 4 : 1;
    out_ += fmt::format("constant_data u{} ", 8 * step);
    ListWriter list(out_, "", data.size() / step);
    for (size_t i = 0; i < data.size(); i += step) {
      uint64_t value = 0;
      std::memcpy(&value, &data[i], step);
      list.Add(FormatBits(value, 8 * step));
    }
    list.Close();
    out_ += '\n';
  }

  void PrintStruct(TypeId id) {
    const std::string label = labels_.Of(id);
    const std::string_view name = shader_.types.StructName(id);
    out_ += (shader_.types[id].is_block ? "block " : "struct ") + label;
    if (name != label.substr(0, label.find('.'))) out_ += " name=" + Quote(name);
    out_ += " {\n";
    for (const Member& member : shader_.types.Members(id)) {
      out_ += fmt::format("  {}: {}", IsPlainName(member.name) ? member.name : Quote(member.name),
                          labels_.Of(member.type));
      out_ += member.has_offset ? fmt::format(" offset={}\n", member.offset) : "\n";
    }
    out_ += "}\n";
  }

  void PrintVariable(VariableId id, std::string_view indent) {
    const Variable& variable = shader_.variables[id];
    const bool is_plain = std::ranges::all_of(variable.name, IsNameCharacter);
    out_ += fmt::format("{}{} @{}: {}{}{}", indent,
                        variable.mode() == Mode::kFunction ? "var" : NameOrNumber(variable.mode()),
                        labels_.Of(id), labels_.Of(variable.type),
                        is_plain ? "" : " name=" + Quote(variable.name),
                        DecorationsText(variable.decorations, variable.mode()));
    if (variable.initializer) PrintInitializer(variable, indent);
    if (!variable.members.empty()) {
      out_ += " {\n";
      for (const Decorations& member : variable.members) {
        out_ += fmt::format("{}  member{}\n", indent, DecorationsText(member, variable.mode()));
      }
      out_ += fmt::format("{}}}", indent);
    }
    out_ += '\n';
  }

  void PrintInitializer(const Variable& variable, std::string_view indent) {
    const Initializer& initializer = variable.initializer;
    out_ += " = ";
    if (initializer.kind == Initializer::Kind::kPointer) {
      out_ += fmt::format("&@{}", labels_.Of(initializer.pointee));
    } else if (initializer.kind != Initializer::Kind::kConstant) {
      out_ += "null";
    } else {
      ListWriter list(out_, indent, initializer.scalars.size());
      std::span<const uint64_t> rest = initializer.scalars;
      if (shader_.types.contains(variable.type)) PrintScalars(variable.type, rest, list);
      for (const uint64_t surplus : rest) list.Add(FormatBits(surplus, 64));
      list.Close();
    }
  }

  void PrintScalars(TypeId id, std::span<const uint64_t>& rest, ListWriter& list) const {
    const Type& type = shader_.types[id];
    for (uint32_t i = 0; i < type.length && type.scalar_count != 0 && !rest.empty(); ++i) {
      if (type.is_leaf()) {
        list.Add(FormatScalar(rest.front(), type.scalar));
        rest = rest.subspan(1);
      } else {
        PrintScalars(shader_.types.Child(id, i), rest, list);
      }
    }
  }

  void PrintFunction(FunctionId id) {
    const Function& function = shader_.functions[id];
    const bool marked = id == shader_.entry && labels_.Of(id) != "main";
    out_ += fmt::format("\n{}function {}(", marked ? "entry " : "", labels_.Of(id));
    for (size_t i = 0; i < function.parameters.size(); ++i) {
      out_ += (i == 0 ? "" : ", ") + ShapeText(function.parameters[i]);
    }
    out_ += ") {\n";
    for (const VariableId local : labels_.VariablesOf(id)) PrintVariable(local, "  ");
    const InstructionPrinter printer(shader_, labels_, function);
    size_t depth = 1;
    for (const ValueId value : function.body.ids()) {
      const bool empty_else = function[value].op == Op::kElse &&
                              function.body.contains(value.next()) &&
                              function[value.next()].op == Op::kEndIf;
      if (empty_else) continue;
      const std::string line = printer.Line(value);
      if (line.starts_with('}') && depth > 1) --depth;
      out_.append(2 * depth, ' ').append(line) += '\n';
      if (line.ends_with('{')) ++depth;
    }
    out_ += "}\n";
  }

  const Shader& shader_;
  ShaderLabels labels_;
  std::string out_;
};

}  // namespace

std::string Print(const Shader& shader) { return ShaderPrinter(shader).Run(); }

std::string Print(const Shader& shader, FunctionId function, ValueId instruction) {
  const ShaderLabels labels(shader);
  return InstructionPrinter(shader, labels, shader.functions[function]).Line(instruction);
}

}  // namespace passdiff::ir
