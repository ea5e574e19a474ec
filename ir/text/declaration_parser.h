// Parses types, structs and variables, and keeps the labels that they declare.
#pragma once

#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/shader.h"
#include "ir/text/scanner.h"

namespace passdiff::ir {

class DeclarationParser {
 public:
  DeclarationParser(Scanner& scanner, Shader& shader) : scanner_(scanner), shader_(shader) {}

  TypeId ParseType();
  Shape ParseShape();
  // These start after their keyword.
  void ParseStruct(bool is_block);
  void ParseVariable(Mode mode, FunctionId owner);
  void ParseConstantData();

  // Reads `@label`.
  VariableId ParseVariableUse();
  // Ends the scope of a function's locals, and then that of the other variables. A pointer
  // initializer may name a variable that is declared later in its scope.
  void EndFunction();
  void EndShader();

  size_t PositionOf(VariableId id) const { return positions_[id]; }

 private:
  struct Scope {
    std::unordered_map<std::string_view, VariableId> variables;
    std::vector<std::pair<VariableId, std::string_view>> pointees;
  };

  TypeId ParseElementType();
  uint32_t ParseStride();
  TypeId WithinLimits(TypeId id, size_t position) const;
  void ParseDecorations(Decorations& decorations);
  void ParseInitializer(VariableId id, Scope& scope);
  void ParseScalars(TypeId id, uint32_t& depth, Variable& variable);
  VariableId FindVariable(std::string_view label) const;
  void EndScope(Scope& scope);

  Scanner& scanner_;
  Shader& shader_;
  std::unordered_map<std::string_view, TypeId> structs_;
  Scope globals_;
  Scope locals_;
  IdVector<VariableId, size_t> positions_;
};

}  // namespace passdiff::ir
