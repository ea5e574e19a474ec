#include "passes/builtin/analysis/layout.h"

#include <algorithm>

#include "ir/bits.h"

namespace passdiff::passes::builtin {

Layout::Layout(const ir::TypeTable& types, LayoutRule rule) : types_(types), rule_(rule) {
  for (const TypeId id : types.own_ids()) extents_.push_back(Measure(id));
}

uint64_t Layout::ChildOffset(TypeId type, uint32_t index) const {
  const Extent extent = Of(type);
  if (types_[type].is_struct()) return member_offsets_[extent.first_member + index];
  return extent.step * index;
}

Layout::Extent Layout::Of(TypeId id) const {
  const ir::Type& type = types_[id];
  if (!type.is_leaf()) return extents_[id.index() - ir::TypeTable::kFirstOwnId];
  const uint32_t bytes = BytesOf(type.scalar);
  return {.size = uint64_t{bytes} * type.length,
          .step = bytes,
          .alignment = rule_ == LayoutRule::kVec4 ? 16 : bytes};
}

Layout::Extent Layout::Measure(TypeId id) {
  const ir::Type& type = types_[id];
  if (type.is_leaf()) return Of(id);
  if (!type.is_struct()) {
    const Extent element = Of(type.element);
    const uint64_t step = ir::AlignUp(element.size, element.alignment);
    return {.size = type.length == 0 ? 0 : step * (type.length - 1) + element.size,
            .step = step,
            .alignment = element.alignment};
  }
  Extent extent{.first_member = static_cast<uint32_t>(member_offsets_.size())};
  for (const ir::Member& member : types_.Members(id)) {
    const Extent child = Of(member.type);
    member_offsets_.push_back(ir::AlignUp(extent.size, child.alignment));
    extent.size = member_offsets_.back() + child.size;
    extent.alignment = std::max(extent.alignment, child.alignment);
  }
  return extent;
}

}  // namespace passdiff::passes::builtin
