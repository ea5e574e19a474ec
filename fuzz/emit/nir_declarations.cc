#include "fuzz/emit/nir_declarations.h"

#include <array>

#include "fuzz/emit/nir_names.h"

namespace passdiff::fuzz::emit {

NirDeclarations::NirDeclarations(const ir::Shader& shader, bool is_old, TestBody& out)
    : shader_(shader), is_old_(is_old), out_(out), labels_(shader) {
  if (shader.stage == ir::Stage::kKernel) out_.Line("b->shader->info.cs.ptr_size = 64;");
  if (shader.scratch_size != 0) out_.Line("b->shader->scratch_size = {};", shader.scratch_size);
  if (!shader.constant_data.empty()) {
    const std::vector<uint64_t> bytes(shader.constant_data.begin(), shader.constant_data.end());
    out_.Line("static const uint8_t constant_data[] = {{{}}};", NumberList(bytes));
    out_.Line("b->shader->constant_data_size = sizeof(constant_data);");
    out_.Line(
        "b->shader->constant_data = ralloc_memdup(b->shader, constant_data, "
        "sizeof(constant_data));");
  }
  for (const ir::TypeId id : labels_.structs()) WriteStruct(id);
  out_.Gap();
  WriteFunctions();
  for (const ir::VariableId id : shader.variables.ids()) WriteVariable(id);
  for (const ir::VariableId id : shader.variables.ids()) WriteInitializer(id);
  out_.Gap();
}

std::string NirDeclarations::Of(ir::TypeId id) const {
  const ir::Type& type = shader_.types[id];
  if (type.is_struct()) return structs_.at(id);
  if (type.is_array()) {
    return fmt::format("glsl_array_type({}, {}, {})", Of(type.element), type.length, type.stride);
  }
  const std::string base = NirBaseType(type.scalar);
  const unsigned rows = type.is_leaf() ? type.length : shader_.types[type.element].length;
  const unsigned columns = type.is_leaf() ? 1 : type.length;
  if (type.stride != 0) {
    return fmt::format("glsl_simple_explicit_type({}, {}, {}, {}, {}, 0)", base, rows, columns,
                       type.stride, type.row_major);
  }
  if (columns > 1) return fmt::format("glsl_matrix_type({}, {}, {})", base, rows, columns);
  if (rows > 1) return fmt::format("glsl_vector_type({}, {})", base, rows);
  return fmt::format("glsl_scalar_type({})", base);
}

void NirDeclarations::WriteStruct(ir::TypeId id) {
  const std::string stem = IdentifierStem(labels_.Of(id));
  const uint32_t length = shader_.types[id].length;
  std::string fields = "NULL";
  if (length != 0) {
    out_.Need("field");
    fields = out_.Declare(stem + "_fields");
    out_.Line("const glsl_struct_field {}[] = {{", fields);
    for (const ir::Member& member : shader_.types.Members(id)) {
      out_.Line("   field({}, {}{}),", Of(member.type), StringLiteral(member.name),
                member.has_offset ? fmt::format(", {}", member.offset) : "");
    }
    out_.Line("}};");
  }
  const std::string& type = structs_[id] = out_.Declare(stem + "_type");
  const std::string name = StringLiteral(shader_.types.StructName(id));
  if (shader_.types[id].is_block) {
    out_.Line("const glsl_type *{} =", type);
    out_.Line("   glsl_interface_type({}, {}, GLSL_INTERFACE_PACKING_STD430, false, {});", fields,
              length, name);
  } else {
    out_.Line("const glsl_type *{} = glsl_struct_type({}, {}, {}, false);", type, fields, length,
              name);
  }
}

void NirDeclarations::WriteFunctions() {
  if (shader_.functions.size() == 1) {
    functions_.push_back("b");  // The builder has an `impl` as a function does.
    return;
  }
  out_.Need("function");
  for (const ir::FunctionId id : shader_.functions.ids()) {
    const std::string& name =
        functions_.emplace_back(out_.Declare(IdentifierStem(labels_.Of(id)) + "_func"));
    if (id != shader_.entry) {
      std::vector<std::string> sizes;
      for (const ir::Shape shape : shader_.functions[id].parameters) {
        sizes.push_back(fmt::format("{{{}, {}}}", shape.components, shape.bits));
      }
      out_.Line("nir_function *{} = new_function(b, {}, {{{}}});", name,
                StringLiteral(labels_.Of(id)), Join(sizes));
      continue;
    }
    out_.Line("nir_function *{} = b->impl->function;", name);
    if (id == ir::FunctionId(0)) continue;
    out_.Line("exec_node_remove(&{}->node);", name);
    out_.Line("exec_list_push_tail(&b->shader->functions, &{}->node);", name);
  }
  out_.Gap();
}

void NirDeclarations::WriteVariable(ir::VariableId id) {
  const ir::Variable& variable = shader_.variables[id];
  const std::string& name =
      variables_.emplace_back(out_.Declare(IdentifierStem(labels_.Of(id)) + "_var"));
  const bool keeps_null_name = variable.name.empty() && variable.mode() != ir::Mode::kShared;
  const std::string label = keeps_null_name ? "NULL" : StringLiteral(labels_.Of(id));
  if (variable.function) {
    out_.Line("nir_variable *{} = nir_local_variable_create({}->impl, {}, {});", name,
              Of(variable.function), Of(variable.type), label);
  } else {
    out_.Line("nir_variable *{} = nir_variable_create(b->shader, {}, {}, {});", name,
              NirModes(variable.mode()), Of(variable.type), label);
  }
  WriteDecorations(name + "->data", variable.decorations);
  const ir::TypeId block = shader_.types.WithoutArrays(variable.type);
  if (shader_.types[block].is_block) out_.Line("{}->interface_type = {};", name, Of(block));
  if (variable.members.empty()) return;
  out_.Line("{}->num_members = {};", name, variable.members.size());
  out_.Line("{0}->members = rzalloc_array(b->shader, decltype({0}->data), {1});", name,
            variable.members.size());
  for (size_t i = 0; i < variable.members.size(); ++i) {
    const std::string data = fmt::format("{}->members[{}]", name, i);
    out_.Line("{}.mode = {};", data, NirModes(variable.members[i].mode));
    WriteDecorations(data, variable.members[i]);
  }
}

void NirDeclarations::WriteDecorations(const std::string& data,
                                       const ir::Decorations& decorations) {
  using ir::Qualifier;
  static constexpr auto kSettings = std::to_array<std::string_view>(
      {"read_only = true", "how_declared = nir_var_hidden", "centroid = true", "sample = true",
       "invariant = true", "compact = true", "fb_fetch_output = true",
       "aliased_shared_memory = true"});
  if (decorations.set != 0) out_.Line("{}.descriptor_set = {};", data, decorations.set);
  if (decorations.binding != 0) out_.Line("{}.binding = {};", data, decorations.binding);
  if (!decorations.access.empty())
    out_.Line("{}.access = {};", data, NirAccess(decorations.access));
  if (decorations.mode == ir::Mode::kUniform) {
    out_.Line("{}.location = {};", data, decorations.location);
  } else if (ir::kInterfaceModes.Has(decorations.mode)) {
    out_.Line("{}.location = {};", data, NirLocation(decorations, shader_.stage));
    out_.Line("{}.interpolation = {};", data, NirInterpolation(decorations.interpolation));
  }
  if (decorations.component != 0) out_.Line("{}.location_frac = {};", data, decorations.component);
  for (const Qualifier qualifier : decorations.qualifiers) {
    if (qualifier == Qualifier::kAliased) {
      out_.Line("b->shader->info.shared_memory_explicit_layout = true;");
      if (is_old_) continue;
    }
    out_.Line("{}.{};", data, kSettings[static_cast<size_t>(qualifier)]);
  }
}

void NirDeclarations::WriteInitializer(ir::VariableId id) {
  const ir::Initializer& initializer = shader_.variables[id].initializer;
  if (initializer.pointee) {
    out_.Line("{}->pointer_initializer = {};", Of(id), Of(initializer.pointee));
  } else if (initializer) {
    out_.Need("initializer");
    out_.Line("{0}->constant_initializer = initializer(b, {0}->type, {{{1}}});", Of(id),
              NumberList(initializer.scalars));
  }
}

}  // namespace passdiff::fuzz::emit
