#include "passes/mesa/intrinsics.h"

#include <algorithm>

#include "passes/mesa/mapping.h"
#include "passes/mesa/session.h"

namespace passdiff::passes::mesa {
namespace {

using ir::Attribute;
using ir::Op;
using ir::Semantic;

void LoadBarrier(ir::Semantics semantics, nir_intrinsic_instr* barrier) {
  unsigned bits = 0;
  if (semantics.Has(Semantic::kAcquire)) bits |= NIR_MEMORY_ACQUIRE | NIR_MEMORY_MAKE_VISIBLE;
  if (semantics.Has(Semantic::kRelease)) bits |= NIR_MEMORY_RELEASE | NIR_MEMORY_MAKE_AVAILABLE;
  nir_intrinsic_set_memory_semantics(barrier, static_cast<nir_memory_semantics>(bits));
  nir_intrinsic_set_memory_scope(barrier, bits != 0 ? SCOPE_DEVICE : SCOPE_NONE);
  nir_intrinsic_set_execution_scope(
      barrier, semantics.Has(Semantic::kExecution) ? SCOPE_WORKGROUP : SCOPE_NONE);
}

ir::Semantics ReadBarrier(const nir_intrinsic_instr* barrier) {
  const unsigned bits = nir_intrinsic_memory_semantics(barrier);
  ir::Semantics semantics;
  if ((bits & NIR_MEMORY_ACQUIRE) != 0) semantics |= Semantic::kAcquire;
  if ((bits & NIR_MEMORY_RELEASE) != 0) semantics |= Semantic::kRelease;
  if (nir_intrinsic_execution_scope(barrier) != SCOPE_NONE) semantics |= Semantic::kExecution;
  return semantics;
}

void LoadRegister(ir::TypeId id, const ir::TypeTable& types, nir_intrinsic_instr* declaration) {
  const ir::Shape shape = types[types.WithoutArrays(id)].shape();
  nir_intrinsic_set_num_components(declaration, shape.components);
  nir_intrinsic_set_bit_size(declaration, shape.bits);
  nir_intrinsic_set_num_array_elems(declaration, types[id].is_array() ? types[id].length : 0);
  nir_intrinsic_set_divergent(declaration, true);
}

ir::TypeId ReadRegister(const nir_intrinsic_instr* declaration, ir::TypeTable& types) {
  const unsigned components = nir_intrinsic_num_components(declaration);
  if (!ir::IsValidWidth(components)) {
    FailGuard({.kind = Problem::Kind::kInvalidIr, .site = "a register has no valid width"});
  }
  const ir::TypeId leaf =
      ir::TypeTable::Holding(ir::MakeShape(nir_intrinsic_bit_size(declaration), components));
  const unsigned length = nir_intrinsic_num_array_elems(declaration);
  return length == 0 ? leaf : types.Array(leaf, length);
}

ir::Modes ReadModes(const nir_intrinsic_instr* intrinsic) {
  if (nir_intrinsic_has_memory_modes(intrinsic)) {
    return KnownModesFromNir(nir_intrinsic_memory_modes(intrinsic));
  }
  const auto type = nir_intrinsic_desc_type(intrinsic);
  if (type == DescriptorType(/*is_storage=*/true)) return ir::Mode::kBuffer;
  if (type == DescriptorType(/*is_storage=*/false)) return ir::Mode::kUniformBuffer;
  Unsupported("a descriptor that is not a buffer's");
}

bool HasTwoSides(Op op) { return op == Op::kCopy || op == Op::kMemcpy; }

}  // namespace

void LoadIndices(const ir::Instruction& in, const ir::TypeTable& types,
                 nir_intrinsic_instr* intrinsic) {
  if (in.op == Op::kAtomicSwap) nir_intrinsic_set_atomic_op(intrinsic, nir_atomic_op_cmpxchg);
  for (const Attribute attribute : Info(in.op).attributes) {
    switch (attribute) {
      case Attribute::kAccess:
        if (HasTwoSides(in.op)) {
          nir_intrinsic_set_dst_access(intrinsic, ToNir(in.access));
        } else {
          nir_intrinsic_set_access(intrinsic, ToNir(in.access));
        }
        break;
      case Attribute::kSourceAccess:
        nir_intrinsic_set_src_access(intrinsic, ToNir(in.source_access));
        break;
      case Attribute::kWriteMask:
        nir_intrinsic_set_write_mask(intrinsic, in.write_mask);
        break;
      case Attribute::kModes:
        if (nir_intrinsic_has_memory_modes(intrinsic)) {
          nir_intrinsic_set_memory_modes(intrinsic, ToNir(in.modes));
        } else {
          nir_intrinsic_set_desc_type(intrinsic, DescriptorType(in.modes.Has(ir::Mode::kBuffer)));
        }
        break;
      case Attribute::kType:
        LoadRegister(in.type, types, intrinsic);
        break;
      case Attribute::kParameter:
        nir_intrinsic_set_param_idx(intrinsic, in.index);
        break;
      case Attribute::kAtomicOp:
        nir_intrinsic_set_atomic_op(intrinsic, ToNir(in.atomic_op()));
        break;
      case Attribute::kSemantics:
        LoadBarrier(in.semantics(), intrinsic);
        break;
      case Attribute::kSet:
        nir_intrinsic_set_desc_set(intrinsic, in.base);
        break;
      case Attribute::kBinding:
        nir_intrinsic_set_binding(intrinsic, in.index);
        break;
      case Attribute::kBase:
        nir_intrinsic_set_base(intrinsic, static_cast<int>(in.base));
        break;
      case Attribute::kRange:
        nir_intrinsic_set_range(intrinsic, in.range);
        break;
      case Attribute::kAlignMul:
        nir_intrinsic_set_align_mul(intrinsic, std::max(in.align_mul, 1U));  // NIR demands one.
        break;
      case Attribute::kAlignOffset:
        nir_intrinsic_set_align_offset(intrinsic, in.align_offset);
        break;
      default:
        Unsupported("an attribute of", Info(in.op).name);
    }
  }
}

void ReadIndices(const nir_intrinsic_instr* intrinsic, ir::TypeTable& types, ir::Instruction& in) {
  if (in.op == Op::kAtomicSwap && nir_intrinsic_atomic_op(intrinsic) != nir_atomic_op_cmpxchg) {
    Unsupported("an atomic swap that compares floats");
  }
  for (const Attribute attribute : Info(in.op).attributes) {
    switch (attribute) {
      case Attribute::kAccess:
        in.access = AccessFromNir(HasTwoSides(in.op) ? nir_intrinsic_dst_access(intrinsic)
                                                     : nir_intrinsic_access(intrinsic));
        break;
      case Attribute::kSourceAccess:
        in.source_access = AccessFromNir(nir_intrinsic_src_access(intrinsic));
        break;
      case Attribute::kWriteMask:
        in.write_mask = nir_intrinsic_write_mask(intrinsic);
        break;
      case Attribute::kModes:
        in.modes = ReadModes(intrinsic);
        break;
      case Attribute::kType:
        in.type = ReadRegister(intrinsic, types);
        break;
      case Attribute::kParameter:
        in.index = nir_intrinsic_param_idx(intrinsic);
        break;
      case Attribute::kAtomicOp:
        in.index = static_cast<uint32_t>(AtomicOpFromNir(nir_intrinsic_atomic_op(intrinsic)));
        break;
      case Attribute::kSemantics:
        in.index = ReadBarrier(intrinsic).bits();
        break;
      case Attribute::kSet:
        in.base = nir_intrinsic_desc_set(intrinsic);
        break;
      case Attribute::kBinding:
        in.index = nir_intrinsic_binding(intrinsic);
        break;
      case Attribute::kBase:
        in.base = nir_intrinsic_base(intrinsic);
        break;
      case Attribute::kRange:
        in.range = nir_intrinsic_range(intrinsic);
        break;
      case Attribute::kAlignMul:
        in.align_mul = nir_intrinsic_align_mul(intrinsic);
        break;
      case Attribute::kAlignOffset:
        in.align_offset = nir_intrinsic_align_offset(intrinsic);
        break;
      default:
        Unsupported("an attribute of", Info(in.op).name);
    }
  }
}

}  // namespace passdiff::passes::mesa
