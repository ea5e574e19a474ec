#include "passes/mesa/read_declarations.h"

#include <algorithm>
#include <span>

#include "passes/mesa/decorations.h"
#include "passes/mesa/mapping.h"
#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {

void DeclarationReader::Read(nir_shader* nir, ir::Shader& shader) {
  shader_ = &shader;
  types_.clear();
  functions_.clear();
  variables_.clear();
  shader.Reset(exec_list_length(&nir->functions));
  shader.stage = StageFromNir(nir->info.stage);

  nir_foreach_variable_in_shader(variable, nir) ReadVariable(variable, {});
  ir::FunctionId id(0);
  nir_foreach_function(function, nir) {
    ReadFunction(function, id);
    id = id.next();
  }
  for (const ir::VariableId holder : variables_.ids()) {
    const nir_variable* pointee = variables_[holder]->pointer_initializer;
    if (pointee == nullptr) continue;
    shader.variables[holder].initializer = {.kind = ir::Initializer::Kind::kPointer,
                                            .pointee = (*this)[pointee]};
  }
}

ir::TypeId DeclarationReader::operator[](const glsl_type* type) {
  if (type->matrix_columns == 1 && type->explicit_stride == 0) {
    return ir::TypeTable::Vector(ScalarFromNir(type), type->vector_elements);
  }
  if (const auto found = types_.find(type); found != types_.end()) return found->second;
  const ir::TypeId id = ReadType(type);
  types_.emplace(type, id);
  return id;
}

ir::FunctionId DeclarationReader::operator[](const nir_function* function) const {
  const auto found = functions_.find(function);
  return found != functions_.end() ? found->second : ir::FunctionId();
}

ir::TypeId DeclarationReader::ReadType(const glsl_type* type) {
  ir::TypeTable& types = shader_->types;
  if (glsl_type_is_array(type)) {
    return types.Array((*this)[type->fields.array], type->length, type->explicit_stride);
  }
  if (glsl_type_is_struct_or_ifc(type)) return ReadStruct(type);
  const ir::Scalar scalar = ScalarFromNir(type);
  if (type->matrix_columns == 1) {
    return types.StridedVector(scalar, type->vector_elements, type->explicit_stride);
  }
  return types.Matrix(scalar, type->matrix_columns, type->vector_elements, type->explicit_stride,
                      type->interface_row_major);
}

ir::TypeId DeclarationReader::ReadStruct(const glsl_type* type) {
  const std::span<const glsl_struct_field> fields(type->fields.structure, type->length);
  // glsl_get_bare_type leaves zeros where other structs have -1 for no offset and no location.
  const bool is_bare = std::ranges::all_of(fields, [](const glsl_struct_field& field) {
    return field.offset == 0 && field.location == 0;
  });
  // The jump for an unsupported type comes before there is anything to leak.
  for (const glsl_struct_field& field : fields) (*this)[field.type];
  std::vector<ir::Member> members;
  members.reserve(fields.size());
  for (const glsl_struct_field& field : fields) {
    const bool has_offset = !is_bare && field.offset >= 0;
    members.push_back({.name = field.name,
                       .type = (*this)[field.type],
                       .has_offset = has_offset,
                       .offset = has_offset ? static_cast<uint32_t>(field.offset) : 0});
  }
  return shader_->types.Struct(glsl_get_type_name(type), std::move(members),
                               glsl_type_is_interface(type));
}

void DeclarationReader::ReadFunction(nir_function* function, ir::FunctionId id) {
  ir::Function& ours = shader_->functions[id];
  if (function->name != nullptr) ours.name = function->name;
  if (function->impl == nullptr) Unsupported("a function with no body:", ours.name);
  if (!function->impl->structured) Unsupported("unstructured control flow");
  if (function->is_entrypoint) shader_->entry = id;
  functions_.emplace(function, id);
  for (const nir_parameter& parameter : std::span(function->params, function->num_params)) {
    ours.parameters.push_back(ir::MakeShape(parameter.bit_size, parameter.num_components));
  }
  nir_foreach_function_temp_variable(variable, function->impl) ReadVariable(variable, id);
}

void DeclarationReader::ReadVariable(nir_variable* variable, ir::FunctionId owner) {
  variable->index = variables_.Add(variable).index();
  ir::Variable& ours = shader_->variables.emplace_back();
  if (variable->name != nullptr) ours.name = variable->name;
  ours.type = (*this)[variable->type];
  ours.function = owner;
  ours.decorations = ReadDecorations(variable->data, shader_->stage);
  if (IsAliased(variable)) ours.decorations.qualifiers |= ir::Qualifier::kAliased;
  for (const NirVariableData& member : std::span(variable->members, variable->num_members)) {
    ours.members.push_back(ReadDecorations(member, shader_->stage));
  }
  const nir_constant* constant = variable->constant_initializer;
  if (constant == nullptr) return;
  if (constant->is_null_constant) {
    ours.initializer.kind = ir::Initializer::Kind::kNull;
    return;
  }
  ours.initializer.kind = ir::Initializer::Kind::kConstant;
  ours.initializer.scalars.reserve(shader_->types[ours.type].scalar_count);
  ReadConstant(constant, ours.type, ours.initializer.scalars);
}

// Elements that are missing leave the initializer short, which the verifier refuses.
void DeclarationReader::ReadConstant(const nir_constant* constant, ir::TypeId id,
                                     std::vector<uint64_t>& scalars) {
  const ir::Type& type = shader_->types[id];
  if (type.is_leaf()) {
    for (unsigned i = 0; i < type.length; ++i) {
      scalars.push_back(ConstantFromNir(constant->values[i], BitsOf(type.scalar)));
    }
    return;
  }
  for (uint32_t i = 0; i < std::min(type.length, constant->num_elements); ++i) {
    ReadConstant(constant->elements[i], shader_->types.Child(id, i), scalars);
  }
}

}  // namespace passdiff::passes::mesa
