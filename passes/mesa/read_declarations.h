// From NIR's types, variables and function signatures to ours.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "ir/bits.h"
#include "ir/shader.h"
#include "passes/mesa/shims.h"

namespace passdiff::passes::mesa {

class DeclarationReader {
 public:
  // Makes `shader` one with NIR's variables and functions, whose bodies are empty.
  void Read(nir_shader* nir, ir::Shader& shader);

  ir::TypeId operator[](const glsl_type* type);
  // These two give no id for what the shader does not declare.
  ir::VariableId operator[](const nir_variable* variable) const {
    const ir::VariableId id(variable->index);
    return variables_.contains(id) && variables_[id] == variable ? id : ir::VariableId();
  }
  ir::FunctionId operator[](const nir_function* function) const;

 private:
  ir::TypeId ReadType(const glsl_type* type);
  ir::TypeId ReadStruct(const glsl_type* type);
  void ReadFunction(nir_function* function, ir::FunctionId id);
  void ReadVariable(nir_variable* variable, ir::FunctionId owner);
  void ReadConstant(const nir_constant* constant, ir::TypeId id, std::vector<uint64_t>& scalars);

  ir::Shader* shader_ = nullptr;
  absl::flat_hash_map<const glsl_type*, ir::TypeId> types_;
  absl::flat_hash_map<const nir_function*, ir::FunctionId> functions_;
  ir::IdVector<ir::VariableId, const nir_variable*> variables_;
};

inline uint64_t ConstantFromNir(nir_const_value value, unsigned bits) {
  return value.u64 & ir::LowBits(bits);
}

}  // namespace passdiff::passes::mesa
