// Writes the code that declares a shader's types, functions and variables.
#pragma once

#include <map>
#include <string>

#include "fuzz/emit/c_text.h"
#include "ir/shader.h"
#include "ir/text/labels.h"

namespace passdiff::fuzz::emit {

class NirDeclarations {
 public:
  // `is_old` stands for a Mesa before 26.
  NirDeclarations(const ir::Shader& shader, bool is_old, TestBody& out);

  // An expression for each.
  std::string Of(ir::TypeId id) const;
  const std::string& Of(ir::VariableId id) const { return variables_[id]; }
  const std::string& Of(ir::FunctionId id) const { return functions_[id]; }

  const ir::Shader& shader() const { return shader_; }
  const ir::ShaderLabels& labels() const { return labels_; }
  bool is_old() const { return is_old_; }

 private:
  void WriteStruct(ir::TypeId id);
  void WriteFunctions();
  void WriteVariable(ir::VariableId id);
  void WriteDecorations(const std::string& data, const ir::Decorations& decorations);
  void WriteInitializer(ir::VariableId id);

  const ir::Shader& shader_;
  bool is_old_;
  TestBody& out_;
  ir::ShaderLabels labels_;
  std::map<ir::TypeId, std::string> structs_;
  ir::IdVector<ir::VariableId, std::string> variables_;
  ir::IdVector<ir::FunctionId, std::string> functions_;
};

}  // namespace passdiff::fuzz::emit
