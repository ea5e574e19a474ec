#include "fuzz/emit/nir_indices.h"

#include "fuzz/emit/nir_names.h"
#include "ir/attribute.h"
#include "ir/names.h"

namespace passdiff::fuzz::emit {
namespace {

using ir::Attribute;
using ir::Op;

std::string DescriptorType(ir::Modes modes, bool is_old) {
  const bool is_storage = modes.Has(ir::Mode::kBuffer);
  if (is_old) return is_storage ? "7 /* storage buffer */" : "6 /* uniform buffer */";
  return fmt::format("nir_descriptor_type_{}_buffer", is_storage ? "storage" : "uniform");
}

std::string MemorySemantics(ir::Semantics semantics) {
  std::vector<std::string> names;
  if (semantics.Has(ir::Semantic::kAcquire)) {
    names.emplace_back("NIR_MEMORY_ACQUIRE | NIR_MEMORY_MAKE_VISIBLE");
  }
  if (semantics.Has(ir::Semantic::kRelease)) {
    names.emplace_back("NIR_MEMORY_RELEASE | NIR_MEMORY_MAKE_AVAILABLE");
  }
  return fmt::format("(nir_memory_semantics)({})", names.empty() ? "0" : Join(names, " | "));
}

}  // namespace

NirIndices IndicesOf(const NirDeclarations& declarations, const ir::Instruction& in) {
  NirIndices indices;
  const auto add = [&](std::string_view index, const auto& value) {
    indices.emplace_back(index, fmt::format("{}", value));
  };
  if (in.op == Op::kAtomicSwap) add("atomic_op", "nir_atomic_op_cmpxchg");
  for (const Attribute attribute : Info(in.op).attributes) {
    const uint32_t value = GetAttribute(in, attribute);
    if (attribute == Attribute::kAccess) {
      if (value != 0) add(in.op == Op::kMemcpy ? "dst_access" : "access", NirAccess(in.access));
    } else if (attribute == Attribute::kSourceAccess) {
      if (value != 0) add("src_access", NirAccess(in.source_access));
    } else if (attribute == Attribute::kModes) {
      const bool is_descriptor = in.op == Op::kResourceIndex || in.op == Op::kLoadDescriptor;
      add(is_descriptor ? "desc_type" : "memory_modes",
          is_descriptor ? DescriptorType(in.modes, declarations.is_old()) : NirModes(in.modes));
    } else if (attribute == Attribute::kType) {
      const ir::TypeTable& types = declarations.shader().types;
      const ir::Shape shape = types[types.WithoutArrays(in.type)].shape();
      add("num_components", shape.components);
      add("bit_size", shape.bits);
      add("num_array_elems", types[in.type].is_array() ? types[in.type].length : 0);
      add("divergent", true);
    } else if (attribute == Attribute::kAtomicOp) {
      const bool exchanges = in.atomic_op() == ir::AtomicOp::kExchange;
      add("atomic_op",
          fmt::format("nir_atomic_op_{}", exchanges ? "xchg" : NameOf(in.atomic_op())));
    } else if (attribute == Attribute::kSemantics) {
      const bool orders = !(in.semantics() - ir::Semantic::kExecution).empty();
      add("memory_semantics", MemorySemantics(in.semantics()));
      add("memory_scope", orders ? "SCOPE_DEVICE" : "SCOPE_NONE");
      add("execution_scope",
          in.semantics().Has(ir::Semantic::kExecution) ? "SCOPE_WORKGROUP" : "SCOPE_NONE");
    } else if (attribute == Attribute::kWriteMask) {
      add("write_mask", fmt::format("{:#x}", value));
    } else {
      add(attribute == Attribute::kSet ? "desc_set" : NameOf(attribute), value);
    }
  }
  return indices;
}

}  // namespace passdiff::fuzz::emit
