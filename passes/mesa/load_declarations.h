// From our types, variables and function signatures to NIR's.
#pragma once

#include <bit>
#include <string>
#include <vector>

#include "ir/shader.h"
#include "passes/mesa/shims.h"

namespace passdiff::passes::mesa {

class DeclarationLoader {
 public:
  // Declares all functions, with empty bodies, and all variables.
  void Load(const ir::Shader& shader, nir_shader* nir);

  const glsl_type* operator[](ir::TypeId id) {
    if (types_[id] == nullptr) types_[id] = MakeType(id);
    return types_[id];
  }
  nir_variable* operator[](ir::VariableId id) const { return variables_[id]; }
  nir_function* operator[](ir::FunctionId id) const { return functions_[id]; }

 private:
  const glsl_type* MakeType(ir::TypeId id);
  nir_function* MakeFunction(const ir::Function& function);
  nir_variable* MakeVariable(const ir::Variable& variable);
  nir_constant* MakeConstant(ir::TypeId id, const uint64_t* scalars);

  const ir::Shader* shader_ = nullptr;
  nir_shader* nir_ = nullptr;
  ir::IdVector<ir::TypeId, const glsl_type*> types_;
  ir::IdVector<ir::VariableId, nir_variable*> variables_;
  ir::IdVector<ir::FunctionId, nir_function*> functions_;
  std::vector<glsl_struct_field> fields_;
  std::string name_;
};

// Constants are kept zero-extended in both forms, and NIR's are little-endian here.
inline nir_const_value ConstantToNir(uint64_t bits) {
  static_assert(std::endian::native == std::endian::little);
  return std::bit_cast<nir_const_value>(bits);
}

}  // namespace passdiff::passes::mesa
