// FunctionExporter: a local that a front end keeps in a value from one access to the next.

#include <algorithm>

#include "ir/bits.h"
#include "passes/spirv/export/function_exporter.h"

namespace passdiff::passes::spirv {

using ir::Op;

// Writes the instruction and returns true if it is a load or store that the held value serves.
// Otherwise it releases the value, if the instruction might need the memory.
bool FunctionExporter::AccessHeldValue(ValueId id) {
  const ir::Instruction& access = function_[id];
  if (access.op != Op::kLoad && access.op != Op::kStore) {
    if (access.op != Op::kConst && !IsAlu(access.op) && !IsDeref(access.op)) Release();
    return false;
  }
  const PlaceId place = PlaceOf(id, 0);
  if (!places_[place].is_own || (access.op == Op::kStore && access.write_mask == 0)) return false;
  PlaceId root = place;
  while (places_[root].parent) root = places_[root].parent;
  if (!places_[place].is_exact || access.access.Has(ir::Access::kVolatile)) {
    if (root == held_.root) Release();
    return false;
  }
  if (root != held_.root) {
    const ir::Type& type = TypeAt(root);
    if (access.op == Op::kLoad || type.scalar_count < 2 || type.scalar_count > kMaxMovedScalars ||
        !idioms_.OneIn(4, Idiom::kHeldValue, type.bare_hash)) {
      return false;
    }
    Release();
    held_.root = root;
  }

  std::vector<uint32_t> indices;
  for (PlaceId at = place; at != root; at = places_[at].parent) {
    indices.push_back(*places_[at].literal);
  }
  std::ranges::reverse(indices);
  if (access.op == Op::kStore) {
    StoreIntoHeldValue(id, indices);
  } else if (indices.empty()) {
    Define(id, held_.value, TypeAt(place).scalar);
  } else {
    const Id type = declare_.Type(places_[place].type);
    Define(id, Emit(spv::OpCompositeExtract, type, {held_.value}, indices), TypeAt(place).scalar);
  }
  return true;
}

void FunctionExporter::StoreIntoHeldValue(ValueId store, std::vector<uint32_t>& indices) {
  const ir::Type& type = TypeAt(PlaceOf(store, 0));
  const ValueId value = function_.OperandValue(store, 1);
  const auto insert = [&](Id part) {
    if (held_.value == 0) held_.value = Read(held_.root);
    held_.value = Emit(spv::OpCompositeInsert, declare_.Type(places_[held_.root].type),
                       {part, held_.value}, indices);
  };
  if (function_[store].write_mask == ir::LowBits(type.length)) {
    if (!indices.empty()) return insert(Use(value, type.scalar));
    held_.value = Use(value, type.scalar);
    return;
  }
  indices.push_back(0);
  for (unsigned i = 0; i < type.length; ++i) {
    indices.back() = i;
    if ((function_[store].write_mask >> i & 1) != 0) {
      insert(Use(ir::Component(value, i), 1, type.scalar));
    }
  }
}

void FunctionExporter::Release() {
  if (held_.root) Write(held_.root, held_.value);
  held_ = {};
}

}  // namespace passdiff::passes::spirv
