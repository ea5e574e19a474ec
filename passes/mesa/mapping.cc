#include "passes/mesa/mapping.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {
namespace {

using ir::Op;

// Each of these lists is in the order of our enumeration.
constexpr std::array kStages = {MESA_SHADER_COMPUTE, MESA_SHADER_VERTEX, MESA_SHADER_FRAGMENT,
                                MESA_SHADER_KERNEL};
constexpr std::array kModes = {nir_var_function_temp,  nir_var_shader_temp,  nir_var_shader_in,
                               nir_var_shader_out,     nir_var_system_value, nir_var_uniform,
                               nir_var_mem_push_const, nir_var_mem_ubo,      nir_var_mem_ssbo,
                               nir_var_mem_shared,     nir_var_mem_global,   nir_var_mem_constant};
constexpr std::array<std::string_view, kModes.size()> kModeNames = {
    "nir_var_function_temp",  "nir_var_shader_temp",  "nir_var_shader_in",
    "nir_var_shader_out",     "nir_var_system_value", "nir_var_uniform",
    "nir_var_mem_push_const", "nir_var_mem_ubo",      "nir_var_mem_ssbo",
    "nir_var_mem_shared",     "nir_var_mem_global",   "nir_var_mem_constant"};
constexpr std::array kAccesses = {ACCESS_COHERENT,      ACCESS_VOLATILE,     ACCESS_RESTRICT,
                                  ACCESS_NON_WRITEABLE, ACCESS_NON_READABLE, ACCESS_CAN_REORDER};
constexpr std::array kScalars = {GLSL_TYPE_BOOL,    GLSL_TYPE_UINT8,  GLSL_TYPE_INT8,
                                 GLSL_TYPE_UINT16,  GLSL_TYPE_INT16,  GLSL_TYPE_UINT,
                                 GLSL_TYPE_INT,     GLSL_TYPE_UINT64, GLSL_TYPE_INT64,
                                 GLSL_TYPE_FLOAT16, GLSL_TYPE_FLOAT,  GLSL_TYPE_DOUBLE};
constexpr std::array kAtomicOps = {nir_atomic_op_iadd, nir_atomic_op_imin, nir_atomic_op_umin,
                                   nir_atomic_op_imax, nir_atomic_op_umax, nir_atomic_op_iand,
                                   nir_atomic_op_ior,  nir_atomic_op_ixor, nir_atomic_op_xchg,
                                   nir_atomic_op_fadd, nir_atomic_op_fmin, nir_atomic_op_fmax};

// The intrinsics whose names differ from ours. All others, and all arithmetic, match by name.
constexpr std::array<std::pair<Op, nir_intrinsic_op>, 15> kRenamedIntrinsics = {{
    {Op::kParam, nir_intrinsic_load_param},
    {Op::kModeIs, nir_intrinsic_deref_mode_is},
    {Op::kResourceIndex, nir_intrinsic_vulkan_resource_index},
    {Op::kLoadDescriptor, nir_intrinsic_load_vulkan_descriptor},
    {Op::kArrayLength, nir_intrinsic_deref_buffer_array_length},
    {Op::kLoad, nir_intrinsic_load_deref},
    {Op::kStore, nir_intrinsic_store_deref},
    {Op::kCopy, nir_intrinsic_copy_deref},
    {Op::kMemcpy, nir_intrinsic_memcpy_deref},
    {Op::kAtomic, nir_intrinsic_deref_atomic},
    {Op::kAtomicSwap, nir_intrinsic_deref_atomic_swap},
    {Op::kInterpAtCentroid, nir_intrinsic_interp_deref_at_centroid},
    {Op::kInterpAtSample, nir_intrinsic_interp_deref_at_sample},
    {Op::kInterpAtOffset, nir_intrinsic_interp_deref_at_offset},
    {Op::kInterpAtVertex, nir_intrinsic_interp_deref_at_vertex},
}};

// NIR's opcodes that mean what one of ours does, and are only read.
constexpr std::array<std::pair<Op, nir_op>, 2> kAluSynonyms = {{
    {Op::kIMul, nir_op_amul},
    {Op::kF2F, nir_op_f2f16_rtne},
}};

// The inverse of a list whose entries are numbers, or else bit positions, below 32.
template <typename List>
constexpr std::array<int8_t, 32> Invert(const List& list, bool of_bits) {
  std::array<int8_t, 32> inverse{};
  inverse.fill(-1);
  for (size_t i = 0; i < list.size(); ++i) {
    const unsigned entry = list[i];
    inverse.at(of_bits ? std::countr_zero(entry) : entry) = static_cast<int8_t>(i);
  }
  return inverse;
}

template <const auto& list, typename Flags>
unsigned BitsToNir(Flags flags) {
  unsigned bits = 0;
  for (const auto flag : flags) bits |= list[static_cast<unsigned>(flag)];
  return bits;
}

template <const auto& list>
unsigned BitsFromNir(unsigned bits) {
  static constexpr auto kInverse = Invert(list, /*of_bits=*/true);
  unsigned ours = 0;
  for (; bits != 0; bits &= bits - 1) {
    const int position = +kInverse[std::countr_zero(bits)];
    if (position >= 0) ours |= 1U << position;
  }
  return ours;
}

template <typename Enum, const auto& list>
std::optional<Enum> EnumFromNir(unsigned value) {
  static constexpr auto kInverse = Invert(list, /*of_bits=*/false);
  if (value >= kInverse.size() || kInverse[value] < 0) return std::nullopt;
  return static_cast<Enum>(kInverse[value]);
}

// Where an opcode's variants are kept: by the result's width for a conversion, and by its length
// for a vector.
unsigned VariantOf(Op op, unsigned bits, unsigned components) {
  if (op == Op::kVec) return components;
  return Info(op).converts ? bits / 8 : 0;
}

struct Opcodes {
  Opcodes();
  void AddAlu(nir_op op);

  std::array<std::optional<Op>, nir_num_opcodes> from_alu;
  std::array<std::optional<Op>, nir_num_intrinsics> from_intrinsic;
  std::array<std::array<std::optional<nir_op>, ir::kMaxComponents + 1>, ir::kOpCount> to_alu;
  std::array<std::optional<nir_intrinsic_op>, ir::kOpCount> to_intrinsic;
};

void Opcodes::AddAlu(nir_op op) {
  const nir_op_info& info = nir_op_infos[op];
  const std::string_view name = info.name;
  std::optional<Op> ours = ir::FindOp(name);
  if (!ours) {
    ours = ir::FindOp(name.substr(0, name.find_last_not_of("0123456789") + 1));
    if (!ours || (*ours != Op::kVec && !Info(*ours).converts)) return;
  }
  if (!IsAlu(*ours)) return;
  from_alu[op] = ours;
  const unsigned bits = nir_alu_type_get_type_size(info.output_type);
  to_alu[static_cast<unsigned>(*ours)][VariantOf(*ours, bits, info.output_size)] = op;
}

Opcodes::Opcodes() {
  for (unsigned op = 0; op < nir_num_opcodes; ++op) AddAlu(static_cast<nir_op>(op));
  for (const auto& [ours, theirs] : kAluSynonyms) from_alu[theirs] = ours;
  to_alu[static_cast<unsigned>(Op::kVec)][1] = nir_op_mov;

  const auto add_intrinsic = [&](Op ours, nir_intrinsic_op theirs) {
    from_intrinsic[theirs] = ours;
    to_intrinsic[static_cast<unsigned>(ours)] = theirs;
  };
  for (unsigned op = 0; op < nir_num_intrinsics; ++op) {
    const std::optional<Op> ours = ir::FindOp(nir_intrinsic_infos[op].name);
    if (ours && !IsAlu(*ours)) add_intrinsic(*ours, static_cast<nir_intrinsic_op>(op));
  }
  for (const auto& [ours, theirs] : kRenamedIntrinsics) add_intrinsic(ours, theirs);
}

const Opcodes& TheOpcodes() {
  static const Opcodes kOpcodes;
  return kOpcodes;
}

}  // namespace

NirStage ToNir(ir::Stage stage) { return kStages[static_cast<unsigned>(stage)]; }

ir::Stage StageFromNir(NirStage stage) {
  const auto ours = EnumFromNir<ir::Stage, kStages>(stage);
  if (!ours) Unsupported("the stage", _mesa_shader_stage_to_string(stage));
  return *ours;
}

nir_variable_mode ToNir(ir::Modes modes) {
  return static_cast<nir_variable_mode>(BitsToNir<kModes>(modes));
}

std::string_view NirNameOf(ir::Mode mode) { return kModeNames[static_cast<unsigned>(mode)]; }

ir::Modes KnownModesFromNir(unsigned modes) {
  return ir::Modes::FromBits(BitsFromNir<kModes>(modes));
}

ir::Modes ModesFromNir(unsigned modes) {
  constexpr unsigned kKnown = [] {
    unsigned all = 0;
    for (const unsigned mode : kModes) all |= mode;
    return all;
  }();
  if ((modes & nir_var_image) != 0) Unsupported("an image variable");
  if ((modes & ~kKnown) != 0) Unsupported("the variable mode", std::to_string(modes & ~kKnown));
  return KnownModesFromNir(modes);
}

gl_access_qualifier ToNir(ir::AccessFlags access) {
  return static_cast<gl_access_qualifier>(BitsToNir<kAccesses>(access));
}

ir::AccessFlags AccessFromNir(unsigned access) {
  return ir::AccessFlags::FromBits(BitsFromNir<kAccesses>(access));
}

glsl_base_type ToNir(ir::Scalar scalar) { return kScalars[static_cast<unsigned>(scalar)]; }

ir::Scalar ScalarFromNir(const glsl_type* type) {
  const auto ours = EnumFromNir<ir::Scalar, kScalars>(type->base_type);
  if (ours) return *ours;
  // Mesa gives this for a vector or matrix that does not exist, and its validator accepts it.
  if (type->base_type == GLSL_TYPE_ERROR) {
    FailGuard({.kind = Problem::Kind::kInvalidIr, .site = "a variable has the error type"});
  }
  Unsupported("the type", glsl_get_type_name(type));
}

nir_atomic_op ToNir(ir::AtomicOp op) { return kAtomicOps[static_cast<unsigned>(op)]; }

ir::AtomicOp AtomicOpFromNir(nir_atomic_op op) {
  const auto ours = EnumFromNir<ir::AtomicOp, kAtomicOps>(op);
  if (!ours) Unsupported("the atomic operation", std::to_string(op));
  return *ours;
}

nir_op AluToNir(Op op, ir::Shape result) {
  const unsigned variant = VariantOf(op, result.bits, result.components);
  const std::optional<nir_op> theirs = TheOpcodes().to_alu[static_cast<unsigned>(op)][variant];
  if (!theirs) Unsupported("NIR has no such instruction as this", Info(op).name);
  return *theirs;
}

Op AluFromNir(nir_op op) {
  const std::optional<Op> ours = TheOpcodes().from_alu.at(op);
  if (!ours) Unsupported("the instruction", nir_op_infos[op].name);
  return *ours;
}

nir_intrinsic_op IntrinsicToNir(Op op) {
  const auto theirs = TheOpcodes().to_intrinsic[static_cast<unsigned>(op)];
  if (!theirs) Unsupported("NIR has no such instruction as this", Info(op).name);
  return *theirs;
}

Op IntrinsicFromNir(nir_intrinsic_op op) {
  const std::optional<Op> ours = TheOpcodes().from_intrinsic.at(op);
  if (!ours) Unsupported("the instruction", nir_intrinsic_infos[op].name);
  return *ours;
}

bool HasCounterpart(nir_intrinsic_op op) { return TheOpcodes().from_intrinsic.at(op).has_value(); }

}  // namespace passdiff::passes::mesa
