#include "ir/text/declaration_parser.h"

#include <fmt/core.h>

#include <ranges>

#include "ir/limits.h"
#include "ir/text/syntax.h"

namespace passdiff::ir {

TypeId DeclarationParser::WithinLimits(TypeId id, size_t position) const {
  const Type& type = shader_.types[id];
  if (id.index() >= TypeTable::kFirstOwnId + kMaxTypes) {
    scanner_.FailAt(position, fmt::format("too many types: the limit is {}", kMaxTypes));
  }
  if (type.depth > kMaxTypeNesting) {
    scanner_.FailAt(position, fmt::format("the type is nested too deeply: the limit is {} levels",
                                          kMaxTypeNesting));
  }
  if (type.size > kMaxTypeBytes) {
    scanner_.FailAt(position,
                    fmt::format("the type is too large: the limit is {} MB", kMaxTypeBytes >> 20));
  }
  return id;
}

uint32_t DeclarationParser::ParseStride() {
  if (!scanner_.AcceptWord("stride")) return 0;
  scanner_.Expect('=');
  return scanner_.Unsigned(kMaxTypeBytes);
}

TypeId DeclarationParser::ParseElementType() {
  const std::string_view label = scanner_.Label("a type");
  if (const std::optional<TypeId> leaf = FindLeafType(label)) {
    if (!scanner_.Accept('<')) return *leaf;
    const uint32_t stride = ParseStride();
    scanner_.Expect('>');
    return shader_.types.StridedVector(shader_.types[*leaf].scalar, shader_.types[*leaf].length,
                                       stride);
  }
  if (!IsReservedTypeName(label)) {
    const auto found = structs_.find(label);
    if (found == structs_.end()) scanner_.FailAt(label, fmt::format("unknown type `{}`", label));
    return found->second;
  }
  const unsigned columns = label[3] - '0';
  const unsigned rows = label[5] - '0';
  scanner_.Expect('<');
  const auto scalar = scanner_.Named<Scalar>("a scalar type");
  const uint32_t stride = ParseStride();
  const bool row_major = stride != 0 && scanner_.AcceptWord("row_major");
  scanner_.Expect('>');
  if (!IsFloat(scalar) || columns < 2 || columns > 4 || rows < 2 || rows > 4) {
    scanner_.FailAt(label, "a matrix has 2 to 4 columns and rows of floats");
  }
  return shader_.types.Matrix(scalar, columns, rows, stride, row_major);
}

TypeId DeclarationParser::ParseType() {
  const size_t position = scanner_.Position();
  TypeId type = WithinLimits(ParseElementType(), position);
  std::vector<std::pair<uint32_t, uint32_t>> dimensions;
  while (dimensions.size() <= kMaxTypeNesting && scanner_.Accept('[')) {
    const uint64_t length = IsDigit(scanner_.Peek()) ? scanner_.Unsigned(UINT64_MAX) : 0;
    dimensions.emplace_back(std::min<uint64_t>(length, UINT32_MAX), ParseStride());
    scanner_.Expect(']');
  }
  for (const auto& [length, stride] : std::views::reverse(dimensions)) {
    type = WithinLimits(shader_.types.Array(type, length, stride), position);
  }
  return type;
}

Shape DeclarationParser::ParseShape() {
  const size_t position = scanner_.Position();
  const std::optional<TypeId> leaf = FindLeafType(scanner_.Word("a scalar or vector type"));
  if (leaf) return shader_.types[*leaf].shape();
  scanner_.Rewind(position);
  scanner_.FailExpecting("a scalar or vector type");
}

void DeclarationParser::ParseStruct(bool is_block) {
  const std::string_view label = scanner_.Label("the struct's name");
  if (IsReservedTypeName(label) || structs_.contains(label)) {
    scanner_.FailAt(label, fmt::format("`{}` is already a type", label));
  }
  std::string name = StemOfLabel(label);
  if (scanner_.AcceptWord("name")) {
    scanner_.Expect('=');
    name = scanner_.Quoted();
  }
  scanner_.Expect('{');
  std::vector<Member> members;
  while (scanner_.NextInBraces()) {
    Member& member = members.emplace_back();
    member.name = scanner_.Peek() == '"' ? scanner_.Quoted() : scanner_.Word("a member's name");
    scanner_.Expect(':');
    member.type = ParseType();
    member.has_offset = scanner_.AcceptWord("offset");
    if (member.has_offset) {
      scanner_.Expect('=');
      member.offset = scanner_.Unsigned();
    }
    if (!scanner_.Accept(',')) scanner_.EndStatement();
  }
  structs_[label] =
      WithinLimits(shader_.types.Struct(std::move(name), std::move(members), is_block),
                   scanner_.PositionOf(label));
}

void DeclarationParser::ParseDecorations(Decorations& decorations) {
  while (const std::optional<std::string_view> key = scanner_.AcceptKey()) {
    if (key == "mode") {
      decorations.mode = scanner_.Named<Mode>("a mode");
    } else if (key == "builtin") {
      decorations.builtin = scanner_.Named<Builtin>("a builtin");
    } else if (key == "location") {
      decorations.location = static_cast<int32_t>(scanner_.Unsigned(kMaxLocation));
    } else if (key == "component") {
      decorations.component = scanner_.Unsigned(3);
    } else if (key == "set") {
      decorations.set = scanner_.Unsigned();
    } else if (key == "binding") {
      decorations.binding = scanner_.Unsigned();
    } else if (key == "interpolation") {
      decorations.interpolation = scanner_.Named<Interpolation>("an interpolation");
    } else if (key == "qualifiers") {
      decorations.qualifiers = Qualifiers::FromBits(scanner_.SetOf(NamesOf(Qualifier{})));
    } else if (key == "access") {
      decorations.access = AccessFlags::FromBits(scanner_.SetOf(NamesOf(Access{})));
    } else {
      scanner_.FailAt(*key, fmt::format("unknown decoration `{}`", *key));
    }
  }
}

void DeclarationParser::ParseVariable(Mode mode, FunctionId owner) {
  positions_.push_back(scanner_.Position());
  scanner_.Expect('@');
  const std::string_view label = scanner_.Label("the variable's name");
  Scope& scope = owner ? locals_ : globals_;
  const VariableId id = shader_.variables.next_id();
  if (!scope.variables.emplace(label, id).second) {
    scanner_.FailAt(label, fmt::format("@{} is already declared", label));
  }
  scanner_.Expect(':');
  shader_.variables.Add({.name = StemOfLabel(label),
                         .type = ParseType(),
                         .function = owner,
                         .decorations = {.mode = mode}});
  Variable& variable = shader_.variables[id];
  if (scanner_.AcceptWord("name")) {
    scanner_.Expect('=');
    variable.name = scanner_.Quoted();
  }
  ParseDecorations(variable.decorations);
  if (scanner_.Accept('=')) ParseInitializer(id, scope);
  if (!scanner_.Accept('{')) return;
  while (scanner_.NextInBraces()) {
    if (!scanner_.AcceptWord("member")) scanner_.FailExpecting("`member`");
    variable.members.push_back({.mode = variable.mode()});
    ParseDecorations(variable.members.back());
    scanner_.EndStatement();
  }
}

void DeclarationParser::ParseInitializer(VariableId id, Scope& scope) {
  Variable& variable = shader_.variables[id];
  if (scanner_.AcceptWord("null")) {
    variable.initializer.kind = Initializer::Kind::kNull;
  } else if (scanner_.Accept('&')) {
    variable.initializer.kind = Initializer::Kind::kPointer;
    scanner_.Expect('@');
    scope.pointees.emplace_back(id, scanner_.Label("a variable's name"));
  } else {
    variable.initializer.kind = Initializer::Kind::kConstant;
    uint32_t depth = 0;
    ParseScalars(variable.type, depth, variable);
    if (scanner_.NextItem(depth)) {
      scanner_.FailExpecting(fmt::format("the initializer to end after {} scalars",
                                         variable.initializer.scalars.size()));
    }
  }
}

void DeclarationParser::ParseScalars(TypeId id, uint32_t& depth, Variable& variable) {
  const Type& type = shader_.types[id];
  for (uint32_t i = 0; i < type.length && type.scalar_count != 0; ++i) {
    if (!type.is_leaf()) {
      ParseScalars(shader_.types.Child(id, i), depth, variable);
    } else if (scanner_.NextItem(depth)) {
      variable.initializer.scalars.push_back(
          scanner_.ScalarOf(scanner_.NumberToken(), type.scalar));
    } else {
      scanner_.FailAt(positions_.back(),
                      fmt::format("the initializer has {} scalars, and the type has {}",
                                  variable.initializer.scalars.size(),
                                  shader_.types[variable.type].scalar_count));
    }
  }
}

void DeclarationParser::ParseConstantData() {
  const auto scalar = scanner_.Named<Scalar>("a scalar type");
  for (uint32_t depth = 0; scanner_.NextItem(depth);) {
    if (shader_.constant_data.size() > kMaxTypeBytes) {
      scanner_.FailExpecting(fmt::format("at most {} MB of constant data", kMaxTypeBytes >> 20));
    }
    uint64_t value = scanner_.ScalarOf(scanner_.NumberToken(), scalar);
    if (scalar == Scalar::kBool) value = -value;
    for (unsigned i = 0; i < BytesOf(scalar); ++i) shader_.constant_data.push_back(value >> 8 * i);
  }
}

VariableId DeclarationParser::FindVariable(std::string_view label) const {
  for (const Scope* scope : {&locals_, &globals_}) {
    const auto found = scope->variables.find(label);
    if (found != scope->variables.end()) return found->second;
  }
  scanner_.FailAt(scanner_.PositionOf(label) - 1, fmt::format("@{} is not declared", label));
}

VariableId DeclarationParser::ParseVariableUse() {
  scanner_.Expect('@');
  return FindVariable(scanner_.Label("a variable's name"));
}

void DeclarationParser::EndScope(Scope& scope) {
  for (const auto& [holder, label] : scope.pointees) {
    shader_.variables[holder].initializer.pointee = FindVariable(label);
  }
  scope = {};
}

void DeclarationParser::EndFunction() { EndScope(locals_); }
void DeclarationParser::EndShader() { EndScope(globals_); }

}  // namespace passdiff::ir
