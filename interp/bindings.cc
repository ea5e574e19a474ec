#include "interp/bindings.h"

#include <algorithm>

namespace passdiff::interp {
namespace {

using ir::Access;
using ir::Mode;
using ir::Op;

// With no variable to say how long an array of buffers is, a dynamic index may pick from so many.
constexpr uint64_t kDefaultDescriptorCount = 4;

uint32_t Clamp(uint64_t size) {
  return static_cast<uint32_t>(std::min<uint64_t>(size, ir::kMaxTypeBytes));
}

// The size of a type, with the default length for a runtime-sized array at its end.
uint64_t DefaultSize(const ir::TypeTable& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  if (type.is_array() && type.length == 0) return uint64_t{type.step} * kDefaultRuntimeLength;
  if (!type.is_struct() || type.length == 0) return type.size;
  const ir::Member& last = types.Members(id).back();
  return std::max<uint64_t>(type.size, last.offset + DefaultSize(types, last.type));
}

// Makes room for a type, and for the words that the input gives.
void Fit(const ir::TypeTable& types, ir::TypeId id, Binding& binding) {
  const std::vector<uint32_t>* given = binding.source.given();
  const uint64_t size = given != nullptr && binding.slot.space == ir::Space::kBuffer
                            ? std::max<uint64_t>(types[id].size, 4 * given->size())
                            : DefaultSize(types, id);
  binding.size = std::max(binding.size, Clamp(size));
}

bool HasBool(const ir::TypeTable& types, ir::TypeId id) {
  id = types.WithoutArrays(id);
  if (!types[id].is_struct()) return types[id].scalar == ir::Scalar::kBool;
  return std::ranges::any_of(types.Members(id),
                             [&](const ir::Member& member) { return HasBool(types, member.type); });
}

// The resource index under a cast of a loaded descriptor.
ir::ValueId ResourceOf(const ir::Function& function, ir::ValueId cast) {
  const ir::ValueId descriptor = function.OperandValue(cast, 0);
  if (function[descriptor].op != Op::kLoadDescriptor) return {};
  const ir::ValueId resource = function.OperandValue(descriptor, 0);
  return function[resource].op == Op::kResourceIndex ? resource : ir::ValueId();
}

}  // namespace

std::optional<ir::Slot> BoundSlot(const ir::Variable& variable) {
  const ir::Decorations& decorations = variable.decorations;
  switch (decorations.mode) {
    case Mode::kBuffer:
    case Mode::kUniformBuffer:
    case Mode::kGlobal:
      return ir::Slot{ir::Space::kBuffer, decorations.set, decorations.binding};
    case Mode::kPushConstant:
      return ir::Slot{ir::Space::kPushConstants};
    case Mode::kUniform:
      if (variable.initializer) return std::nullopt;
      return ir::Slot{ir::Space::kUniform, 0, static_cast<uint32_t>(decorations.location)};
    default:
      return std::nullopt;
  }
}

bool IsWritable(const ir::Decorations& decorations) {
  return !ir::kReadOnlyModes.Has(decorations.mode) &&
         !decorations.access.HasAny({Access::kNonWritable, Access::kCanReorder});
}

void Bindings::Reset(const ir::Shader& shader, bool has_descriptors, const Feed& feed,
                     std::span<const ir::Alias> aliases) {
  aliases_ = aliases;
  reference_count_ = 0;
  reference_bools_ = 0;
  Extend(shader, has_descriptors, feed);
  reference_count_ = bindings_.size();
  reference_bools_ = bool_words_.size();
}

void Bindings::Extend(const ir::Shader& shader, bool has_descriptors, const Feed& feed) {
  while (bindings_.size() > reference_count_) bindings_.pop_back();
  bool_words_.resize(reference_bools_);
  for (const ir::Variable& variable : shader.variables) {
    const std::optional<ir::Slot> slot = BoundSlot(variable);
    if (!slot) continue;
    if (Binding* binding = Open(*slot, variable.mode(), feed)) {
      AddVariable(shader, variable, *binding);
    }
  }
  if (has_descriptors) {
    for (const ir::Function& function : shader.functions) AddDescriptors(shader, function, feed);
  }
  if (bool_words_.size() != reference_bools_) std::ranges::sort(bool_words_);
}

ir::Slot Bindings::Resolve(ir::Slot slot) const {
  // A chain of aliases is no longer than their list, which also ends a cycle.
  for (size_t i = 0; i < aliases_.size(); ++i) {
    const auto found = std::ranges::find(aliases_, slot, &ir::Alias::alias);
    if (found == aliases_.end()) break;
    slot = found->target;
  }
  return slot;
}

uint32_t Bindings::Find(ir::Slot slot) const {
  return static_cast<uint32_t>(std::ranges::find(bindings_, Resolve(slot), &Binding::slot) -
                               bindings_.begin());
}

Binding* Bindings::Open(ir::Slot slot, Mode mode, const Feed& feed) {
  const uint32_t index = Find(slot);
  if (index < reference_count_) return nullptr;
  const ir::Slot target = Resolve(slot);
  if (index == bindings_.size()) {
    bindings_.push_back({.slot = target, .source = feed.Open(target), .mode = mode});
  }
  return &bindings_[index];
}

void Bindings::AddVariable(const ir::Shader& shader, const ir::Variable& variable,
                           Binding& binding) {
  const bool writable = IsWritable(variable.decorations);
  binding.aliased |= binding.declared;
  binding.declared = true;
  binding.writable |= writable;
  // NIR takes two global variables to be distinct.
  binding.exclusive |= !writable || variable.mode() == Mode::kGlobal ||
                       variable.decorations.access.Has(Access::kRestrict);
  Fit(shader.types, variable.type, binding);
  const ir::Type& type = shader.types[variable.type];
  const ir::Type& block = shader.types[shader.types.WithoutArrays(variable.type)];
  if (type.is_array() && block.is_block) {
    binding.descriptor_step = Clamp(ir::AlignUp(block.size, block.alignment));
  }
  MarkBools(shader.types, variable.type, 0, binding);
}

void Bindings::AddDescriptors(const ir::Shader& shader, const ir::Function& function,
                              const Feed& feed) {
  for (const ir::ValueId id : function.body.ids()) {
    const bool is_cast = function[id].op == Op::kDerefCast;
    const ir::ValueId resource = is_cast ? ResourceOf(function, id) : id;
    if (!resource || function[resource].op != Op::kResourceIndex) continue;
    const ir::Slot slot = DescriptorSlot(function[resource]);
    const Mode mode =
        function[resource].modes.Has(Mode::kUniformBuffer) ? Mode::kUniformBuffer : Mode::kBuffer;
    Binding* binding = Open(slot, mode, feed);
    if (binding == nullptr) continue;
    binding->aliased |= slot != binding->slot;
    binding->exclusive |= mode == Mode::kUniformBuffer;
    if (binding->declared) continue;
    binding->writable |= mode == Mode::kBuffer;
    if (!is_cast) {
      // The casts may all lie behind phis or calls, so given words count by themselves.
      Fit(shader.types, ir::TypeTable::Vector(ir::Scalar::kU32), *binding);
      continue;
    }
    Fit(shader.types, function[id].type, *binding);
    const uint64_t element = function.AsConstant(function.OperandValue(resource, 0))
                                 .value_or(kDefaultDescriptorCount - 1);
    if (element == 0) continue;
    if (binding->descriptor_step == 0) {
      binding->descriptor_step =
          Clamp(ir::AlignUp(DefaultSize(shader.types, function[id].type), 16));
    }
    binding->size =
        std::max(binding->size, Clamp(uint64_t{binding->descriptor_step} * (Clamp(element) + 1)));
  }
}

void Bindings::MarkBools(const ir::TypeTable& types, ir::TypeId id, uint64_t offset,
                         Binding& binding) {
  if (!HasBool(types, id)) return;
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::kScalar) {
    binding.has_bools = true;
    bool_words_.push_back(static_cast<uint64_t>(&binding - bindings_.data()) << 32 | offset / 4);
    return;
  }
  const bool runtime_sized = type.is_array() && type.length == 0 && type.step != 0;
  for (uint32_t i = 0;
       runtime_sized ? offset + uint64_t{i} * type.step < binding.size : i < type.length; ++i) {
    MarkBools(types, types.Child(id, i), offset + types.ChildOffset(id, i), binding);
  }
}

bool Bindings::HasForbiddenAlias() const {
  return std::ranges::any_of(bindings_, [](const Binding& binding) {
    return binding.aliased && binding.exclusive && binding.writable;
  });
}

Words Bindings::Read(uint32_t binding, uint32_t word) const {
  const Binding& bound = bindings_[binding];
  if (bound.has_bools && std::ranges::binary_search(bool_words_, uint64_t{binding} << 32 | word)) {
    return bound.source.ReadBool(word);
  }
  return bound.source.Read(word);
}

}  // namespace passdiff::interp
