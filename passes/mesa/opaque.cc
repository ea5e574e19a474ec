#include "passes/mesa/opaque.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <string>

#include "passes/mesa/decorations.h"
#include "passes/mesa/mapping.h"
#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {
namespace {

// The base holds the name's position, and below it the number of operands.
constexpr int kCounts = 3;
constexpr unsigned kMaxResultBits = 128;
// Spreads an index or a texel offset over a handle, and leaves the handle as it is for 0.
constexpr uint32_t kSpread = 0x9e3779b1;

constexpr unsigned kResourceModes = nir_var_uniform | nir_var_image;

std::deque<std::string>& Names() {
  static std::deque<std::string> names;
  return names;
}

bool IsResource(const glsl_type* type) {
  type = glsl_without_array(type);
  return glsl_type_is_sampler(type) || glsl_type_is_texture(type) || glsl_type_is_image(type);
}

nir_def* Spread(nir_builder* b, nir_def* handle, nir_def* index, unsigned round) {
  const uint32_t factor = kSpread * (2 * round + 1);
  return nir_iadd(b, handle, nir_imul(b, nir_u2u32(b, index), nir_imm_int(b, factor)));
}

nir_def* HandleOf(nir_builder* b, nir_deref_instr* deref) {
  if ((deref->modes & kResourceModes) == 0 || !IsResource(deref->type)) return nullptr;
  if (deref->deref_type == nir_deref_type_var) {
    return nir_imm_int(b, deref->var->data.descriptor_set << 16 | deref->var->data.binding);
  }
  if (deref->deref_type == nir_deref_type_cast) return deref->parent.ssa;
  if (deref->deref_type != nir_deref_type_array) Unsupported("a sampler in a struct");
  return Spread(b, deref->parent.ssa, deref->arr.index.ssa, glsl_get_aoa_size(deref->type));
}

// Operands that an instruction does not read are undefined, and must not make its result so.
nir_def* Link(nir_builder* b, std::string_view name, nir_def* operand, nir_def* chain) {
  if (nir_def_instr(operand)->type == nir_instr_type_undef) return chain;
  return BuildOpaque(b, name, 1, 32, operand, chain);
}

nir_def* Finish(nir_builder* b, std::string_view name, const nir_def& result, nir_def* chain) {
  const unsigned components = result.num_components;
  if (result.bit_size != 1)
    return BuildOpaque(b, name, components, result.bit_size, chain, nullptr);
  return nir_ilt(b, BuildOpaque(b, name, components, 32, chain, nullptr), nir_imm_int(b, 0));
}

nir_def* OpaqueTexture(nir_builder* b, nir_tex_instr* tex) {
  if (tex->is_sparse) Unsupported("the instruction", "OpImageSparse");
  nir_def* chain = nullptr;
  for (const nir_tex_src& source : std::span(tex->src, tex->num_srcs)) {
    // An optimizer may drop an offset of zero.
    if (source.src_type == nir_tex_src_offset) {
      for (unsigned i = 0; i < source.src.ssa->num_components; ++i) {
        chain = Spread(b, chain, nir_channel(b, source.src.ssa, i), i);
      }
    } else {
      chain = Link(b, fmt::format("texture_operand_{}", +source.src_type), source.src.ssa, chain);
    }
  }
  return Finish(b, fmt::format("texture_{}_{}", +tex->op, +tex->component), tex->def, chain);
}

// A step through an array of buffers that starts at an element.
nir_def* Reindex(nir_builder* b, nir_intrinsic_instr* reindex) {
  nir_intrinsic_instr* base = nir_src_as_intrinsic(reindex->src[0]);
  if (base == nullptr || base->intrinsic != nir_intrinsic_vulkan_resource_index) return nullptr;
  nir_def* element = nir_iadd(b, base->src[0].ssa, reindex->src[1].ssa);
  nir_intrinsic_instr* index = nir_instr_as_intrinsic(nir_instr_clone(b->shader, &base->instr));
  index->src[0] = nir_src_for_ssa(element);
  nir_builder_instr_insert(b, &index->instr);
  return &index->def;
}

// With SPIR-V's name too, for those that ordinary shaders have.
const char* NameOf(nir_intrinsic_op op) {
  switch (op) {
    case nir_intrinsic_image_deref_store:
      return "OpImageWrite (image_deref_store)";
    case nir_intrinsic_image_deref_atomic:
    case nir_intrinsic_image_deref_atomic_swap:
      return "OpAtomic on an OpImageTexelPointer (image_deref_atomic)";
    default:
      return nir_intrinsic_infos[op].name;
  }
}

// Images are read-only here, since a shader that writes one is unsupported.
nir_def* OpaqueIntrinsic(nir_builder* b, nir_intrinsic_instr* intrinsic) {
  if (HasCounterpart(intrinsic->intrinsic)) return nullptr;
  if (intrinsic->intrinsic == nir_intrinsic_vulkan_resource_reindex) return Reindex(b, intrinsic);
  const nir_intrinsic_info& info = nir_intrinsic_infos[intrinsic->intrinsic];
  const std::span<nir_src> sources(intrinsic->src, info.num_srcs);
  const auto is_pointer = [](nir_src source) { return nir_src_as_deref(source) != nullptr; };
  if (!info.has_dest || (info.flags & NIR_INTRINSIC_CAN_ELIMINATE) == 0 ||
      std::ranges::any_of(sources, is_pointer)) {
    Unsupported("the instruction", NameOf(intrinsic->intrinsic));
  }
  nir_def* chain = nullptr;
  for (const nir_src& source : sources) {
    nir_def* operand = source.ssa;
    if (intrinsic->intrinsic == nir_intrinsic_image_deref_load && &source == &sources[1]) {
      operand = nir_trim_vector(b, operand, nir_image_intrinsic_coord_components(intrinsic));
    }
    chain = Link(b, "operand", operand, chain);
  }
  if (!nir_intrinsic_has_reduction_op(intrinsic))
    return Finish(b, info.name, intrinsic->def, chain);
  const char* reduction = nir_op_infos[nir_intrinsic_reduction_op(intrinsic)].name;
  return Finish(b, fmt::format("{}_{}", info.name, reduction), intrinsic->def, chain);
}

bool ReplaceInstruction(nir_builder* b, nir_instr* instr, void* /*data*/) {
  b->cursor = nir_before_instr(instr);
  nir_def* value = nullptr;
  if (instr->type == nir_instr_type_deref) value = HandleOf(b, nir_instr_as_deref(instr));
  if (instr->type == nir_instr_type_tex) value = OpaqueTexture(b, nir_instr_as_tex(instr));
  if (instr->type == nir_instr_type_intrinsic) {
    value = OpaqueIntrinsic(b, nir_instr_as_intrinsic(instr));
  }
  if (value != nullptr) nir_def_replace(nir_instr_def(instr), value);
  return value != nullptr;
}

// It becomes a private variable that the entry point fills.
bool ReplaceSystemValue(nir_shader* shader, nir_variable* variable) {
  const int slot = variable->data.location;
  if (IsKnownSystemValue(slot) || !glsl_type_is_vector_or_scalar(variable->type)) return false;
  variable->data.mode = nir_var_shader_temp;
  variable->data.read_only = false;
  nir_builder b = nir_builder_at(nir_before_impl(nir_shader_get_entrypoint(shader)));
  nir_def shape = {};
  shape.num_components = glsl_get_vector_elements(variable->type);
  shape.bit_size = glsl_get_bit_size(variable->type);
  const char* name = gl_system_value_name(static_cast<gl_system_value>(slot));
  nir_store_var(&b, variable, Finish(&b, name != nullptr ? name : "system_value", shape, nullptr),
                ~0U);
  return true;
}

}  // namespace

nir_def* BuildOpaque(nir_builder* builder, std::string_view name, unsigned components,
                     unsigned bits, nir_def* first, nir_def* second) {
  if (bits == 1 || components * bits > kMaxResultBits ||
      (second != nullptr && second->num_components != 1)) {
    Unsupported("an opaque operation of this shape:", name);
  }
  const auto position = std::ranges::find(Names(), name) - Names().begin();
  if (position == std::ssize(Names())) Names().emplace_back(name);
  const int count = (first != nullptr ? 1 : 0) + (second != nullptr ? 1 : 0);
  nir_def* unused = count < 2 ? nir_undef(builder, 1, 32) : nullptr;

  nir_intrinsic_instr* opaque = nir_intrinsic_instr_create(builder->shader, kOpaqueIntrinsic);
  opaque->num_components = components;
  opaque->src[0] = nir_src_for_ssa(first != nullptr ? first : unused);
  opaque->src[1] = nir_src_for_ssa(second != nullptr ? second : unused);
  nir_intrinsic_set_base(opaque, static_cast<int>(position) * kCounts + count);
  nir_def_init(&opaque->instr, &opaque->def, components, bits);
  nir_builder_instr_insert(builder, &opaque->instr);
  return &opaque->def;
}

std::string_view OpaqueName(const nir_intrinsic_instr* opaque) {
  return Names().at(nir_intrinsic_base(opaque) / kCounts);
}

unsigned OpaqueOperandCount(const nir_intrinsic_instr* opaque) {
  return nir_intrinsic_base(opaque) % kCounts;
}

bool IsOpaqueFiller(nir_undef_instr* undef) {
  nir_foreach_use_including_if(use, &undef->def) {
    if (nir_src_is_if(use) || nir_src_parent_instr(use)->type != nir_instr_type_intrinsic)
      return false;
    const nir_intrinsic_instr* user = nir_instr_as_intrinsic(nir_src_parent_instr(use));
    if (user->intrinsic != kOpaqueIntrinsic || use < user->src + OpaqueOperandCount(user))
      return false;
  }
  return !nir_def_is_unused(&undef->def);
}

void MakeOpaque(nir_shader* shader) {
  nir_shader_instructions_pass(shader, ReplaceInstruction, nir_metadata_none, nullptr);
  bool changes_modes = false;
  nir_foreach_variable_in_shader_safe(variable, shader) {
    if (variable->data.mode == nir_var_system_value) {
      changes_modes |= ReplaceSystemValue(shader, variable);
    } else if ((variable->data.mode & kResourceModes) != 0 && IsResource(variable->type)) {
      exec_node_remove(&variable->node);
    }
  }
  if (changes_modes) nir_fixup_deref_modes(shader);
}

}  // namespace passdiff::passes::mesa
