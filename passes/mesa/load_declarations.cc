#include "passes/mesa/load_declarations.h"

#include "passes/mesa/decorations.h"
#include "passes/mesa/mapping.h"

namespace passdiff::passes::mesa {

void DeclarationLoader::Load(const ir::Shader& shader, nir_shader* nir) {
  shader_ = &shader;
  nir_ = nir;
  types_.assign(shader.types.own_ids().last.index(), nullptr);
  functions_.clear();
  for (const ir::Function& function : shader.functions) functions_.Add(MakeFunction(function));
  functions_[shader.entry]->is_entrypoint = true;
  variables_.clear();
  for (const ir::Variable& variable : shader.variables) variables_.Add(MakeVariable(variable));
  for (const ir::VariableId id : shader.variables.ids()) {
    const ir::Initializer& initializer = shader.variables[id].initializer;
    if (initializer.kind != ir::Initializer::Kind::kPointer) continue;
    variables_[id]->pointer_initializer = variables_[initializer.pointee];
  }
}

const glsl_type* DeclarationLoader::MakeType(ir::TypeId id) {
  const ir::Type& type = shader_->types[id];
  if (type.is_leaf()) {
    return glsl_simple_explicit_type(ToNir(type.scalar), type.length, 1, type.stride, false, 0);
  }
  if (type.kind == ir::TypeKind::kMatrix) {
    return glsl_simple_explicit_type(ToNir(type.scalar), shader_->types[type.element].length,
                                     type.length, type.stride, type.row_major, 0);
  }
  if (type.is_array()) return glsl_array_type((*this)[type.element], type.length, type.stride);

  // The members' types come first, because making them uses `fields_` too.
  const std::span<const ir::Member> members = shader_->types.Members(id);
  for (const ir::Member& member : members) (*this)[member.type];
  fields_.clear();
  for (const ir::Member& member : members) {
    glsl_struct_field& field = fields_.emplace_back(types_[member.type], member.name.c_str());
    if (member.has_offset) field.offset = static_cast<int>(member.offset);
  }
  name_ = shader_->types.StructName(id);
  if (!type.is_block) return glsl_struct_type(fields_.data(), type.length, name_.c_str(), false);
  return glsl_interface_type(fields_.data(), type.length, GLSL_INTERFACE_PACKING_STD430, false,
                             name_.c_str());
}

nir_function* DeclarationLoader::MakeFunction(const ir::Function& function) {
  nir_function* made = nir_function_create(nir_, function.name.c_str());
  made->num_params = function.parameters.size();
  if (made->num_params != 0) made->params = rzalloc_array(nir_, nir_parameter, made->num_params);
  for (unsigned i = 0; i < made->num_params; ++i) {
    made->params[i].num_components = function.parameters[i].components;
    made->params[i].bit_size = function.parameters[i].bits;
  }
  nir_function_impl_create(made);
  return made;
}

nir_variable* DeclarationLoader::MakeVariable(const ir::Variable& variable) {
  const glsl_type* type = (*this)[variable.type];
  const char* name = variable.name.empty() ? nullptr : variable.name.c_str();
  // As a temporary it gets no defaults for its data.
  nir_variable* made =
      variable.function ? nir_local_variable_create(functions_[variable.function]->impl, type, name)
                        : nir_variable_create(nir_, nir_var_shader_temp, type, name);
  LoadDecorations(variable.decorations, shader_->stage, made->data);
  if (variable.decorations.qualifiers.Has(ir::Qualifier::kAliased)) {
    nir_->info.shared_memory_explicit_layout = true;
  }
  const ir::TypeId block = shader_->types.WithoutArrays(variable.type);
  if (shader_->types[block].is_block) made->interface_type = (*this)[block];
  if (!variable.members.empty()) {
    made->num_members = variable.members.size();
    made->members = rzalloc_array(nir_, NirVariableData, made->num_members);
    for (unsigned i = 0; i < made->num_members; ++i) {
      LoadDecorations(variable.members[i], shader_->stage, made->members[i]);
    }
  }
  if (variable.initializer.kind == ir::Initializer::Kind::kNull) {
    made->constant_initializer = MakeConstant(variable.type, nullptr);
  } else if (variable.initializer.kind == ir::Initializer::Kind::kConstant) {
    made->constant_initializer = MakeConstant(variable.type, variable.initializer.scalars.data());
  }
  return made;
}

// Without scalars it is a null constant, whose elements share one node as spirv_to_nir's do.
nir_constant* DeclarationLoader::MakeConstant(ir::TypeId id, const uint64_t* scalars) {
  const ir::Type& type = shader_->types[id];
  auto* constant = rzalloc(nir_, nir_constant);
  constant->is_null_constant = scalars == nullptr;
  if (type.is_leaf()) {
    for (unsigned i = 0; scalars != nullptr && i < type.length; ++i) {
      constant->values[i] = ConstantToNir(scalars[i]);
    }
    return constant;
  }
  constant->num_elements = type.length;
  constant->elements = ralloc_array(nir_, nir_constant*, type.length);
  for (uint32_t i = 0; i < type.length; ++i) {
    const ir::TypeId child = shader_->types.Child(id, i);
    const bool shares = scalars == nullptr && i > 0 && !type.is_struct();
    constant->elements[i] = shares ? constant->elements[0] : MakeConstant(child, scalars);
    if (scalars != nullptr) scalars += shader_->types[child].scalar_count;
  }
  return constant;
}

}  // namespace passdiff::passes::mesa
