#include "ir/text/labels.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/names.h"
#include "ir/text/number.h"
#include "ir/text/syntax.h"

namespace passdiff::ir {
namespace {

constexpr size_t kLongestValueStem = 32;

std::string Sanitize(std::string_view name, std::string_view fallback) {
  std::string stem(name.empty() ? fallback : name);
  std::ranges::replace_if(stem, [](char c) { return !IsNameCharacter(c); }, '_');
  return IsDigit(stem[0]) ? "_" + stem : stem;
}

std::string ConstantStem(std::span<const uint64_t> literals, unsigned bits) {
  if (literals.size() != 1) return "const";
  const std::string text = FormatBits(literals[0], bits);
  if (bits == 1) return Sanitize(text, "const");
  if (text.starts_with("0x")) return "const";
  return Sanitize(text[0] == '-' ? "minus" + text.substr(1) : "c" + text, "const");
}

std::string LayoutOf(const Type& type) {
  if (type.stride == 0) return "";
  return fmt::format("stride={}{}", type.stride, type.row_major ? " row_major" : "");
}

std::string Spaced(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? a + b : a + " " + b;
}

}  // namespace

std::string LabelScope::Claim(const std::string& stem) {
  const uint32_t count = counts_[stem]++;
  return count == 0 ? stem : fmt::format("{}.{}", stem, count);
}

ShaderLabels::ShaderLabels(const Shader& shader)
    : shader_(shader),
      variables_(shader.variables.size()),
      struct_labels_(shader.types.own_ids().last.index()),
      owned_(shader.functions.size() + 1) {
  for (const VariableId id : shader.variables.ids()) {
    const FunctionId owner = shader.variables[id].function;
    owned_[shader.functions.contains(owner) ? owner.index() + 1 : 0].push_back(id);
  }
  LabelScope variable_scope;
  LabelScope struct_scope;
  for (const std::vector<VariableId>& owned : owned_) {
    for (const VariableId id : owned) {
      variables_[id] = variable_scope.Claim(Sanitize(shader.variables[id].name, "var"));
      LabelStructs(shader.variables[id].type, struct_scope);
    }
  }
  LabelScope function_scope;
  for (const FunctionId id : shader.functions.ids()) {
    const Function& function = shader.functions[id];
    functions_.push_back(
        function_scope.Claim(Sanitize(function.name, id == shader.entry ? "main" : "helper")));
    for (const Instruction& in : function.body) LabelStructs(in.type, struct_scope);
  }
}

void ShaderLabels::LabelStructs(TypeId id, LabelScope& scope) {
  if (!shader_.types.contains(id)) return;
  id = shader_.types.WithoutArrays(id);
  if (!shader_.types[id].is_struct() || !struct_labels_[id].empty()) return;
  for (const Member& member : shader_.types.Members(id)) LabelStructs(member.type, scope);
  const std::string stem = Sanitize(shader_.types.StructName(id), "Struct");
  struct_labels_[id] = scope.Claim(IsReservedTypeName(stem) ? stem + "_" : stem);
  structs_.push_back(id);
}

std::string ShaderLabels::Of(TypeId id) const {
  const TypeTable& types = shader_.types;
  if (!types.contains(id)) return "?";
  std::string dimensions;
  for (; types[id].is_array(); id = types[id].element) {
    const std::string length = types[id].length == 0 ? "" : std::to_string(types[id].length);
    dimensions += "[" + Spaced(length, LayoutOf(types[id])) + "]";
  }
  const Type& type = types[id];
  if (type.is_struct()) return struct_labels_[id] + dimensions;
  std::string text(NameOf(type.scalar));
  if (type.kind == TypeKind::kMatrix) {
    return fmt::format("mat{}x{}<{}>{}", type.length, types[type.element].length,
                       Spaced(text, LayoutOf(type)), dimensions);
  }
  if (type.length != 1) text += fmt::format("x{}", type.length);
  if (type.stride != 0) text += "<" + LayoutOf(type) + ">";
  return text + dimensions;
}

std::string ShaderLabels::OfMember(TypeId id, uint32_t index) const {
  if (shader_.types.contains(id) && shader_.types[id].is_struct()) {
    const std::span<const Member> members = shader_.types.Members(id);
    if (index < members.size() && IsPlainName(members[index].name) &&
        &*std::ranges::find(members, members[index].name, &Member::name) == &members[index]) {
      return members[index].name;
    }
  }
  return std::to_string(index);
}

std::string ShaderLabels::StemOf(const Function& function, ValueId id,
                                 const IdVector<ValueId, std::string>& earlier) const {
  const Instruction& in = function[id];
  if (in.op == Op::kConst) return ConstantStem(LiteralsIfSound(function, id), in.shape.bits);
  if (in.op == Op::kDerefVar) return Sanitize(Of(in.variable()), "var");
  if (in.op == Op::kDerefCast) return "cast";
  if (in.op == Op::kDeclReg) return "reg";
  const std::span<const Operand> operands = OperandsIfSound(function, id);
  if (!IsDeref(in.op) || operands.empty() || operands[0].value >= id) {
    return std::string(Info(in.op).name);
  }
  std::string step = in.op == Op::kDerefWildcard ? "all" : "i";
  if (in.op == Op::kDerefStruct) step = OfMember(function[operands[0].value].type, in.index);
  if (operands.size() == 2 && operands[1].value < id) {
    const std::span<const uint64_t> index = LiteralsIfSound(function, operands[1].value);
    if (index.size() == 1 && index[0] <= UINT16_MAX) step = std::to_string(index[0]);
  }
  const std::string& parent = earlier[operands[0].value];
  const std::string stem = parent.substr(0, parent.find('.')) + "_" + step;
  return stem.size() <= kLongestValueStem ? stem : "deref";
}

IdVector<ValueId, std::string> ShaderLabels::OfValues(const Function& function) const {
  IdVector<ValueId, std::string> labels(function.body.size());
  LabelScope scope;
  for (const ValueId id : function.body.ids()) {
    const bool has_result = function[id].op < Op::kCount && Info(function[id].op).has_result;
    labels[id] = has_result ? scope.Claim(StemOf(function, id, labels)) : "?";
  }
  return labels;
}

std::span<const Operand> OperandsIfSound(const Function& function, ValueId id) {
  const Instruction& in = function[id];
  if (uint64_t{in.first_operand} + in.operand_count > function.operands.size()) return {};
  return function.Operands(id);
}

std::span<const uint64_t> LiteralsIfSound(const Function& function, ValueId id) {
  const Instruction& in = function[id];
  if (in.op != Op::kConst || uint64_t{in.index} + in.shape.components > function.literals.size()) {
    return {};
  }
  return function.Literals(id);
}

}  // namespace passdiff::ir
