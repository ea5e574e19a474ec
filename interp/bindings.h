// The memory that the outside world binds: buffers, loose uniforms and push constants. The
// reference shader decides its sizes, so they stay the same whatever a pass does to declarations.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interp/feed.h"
#include "ir/shader.h"

namespace passdiff::interp {

// A runtime-sized array has this many elements unless the input gives its buffer's words.
inline constexpr uint32_t kDefaultRuntimeLength = 16;

struct Binding {
  ir::Slot slot;
  Source source;
  ir::Mode mode = ir::Mode::kBuffer;
  uint32_t size = 0;
  uint32_t descriptor_step = 0;  // The bytes between the buffers of an array of them; else 0.
  bool declared = false;         // By a variable.
  bool aliased = false;          // It has more than one name.
  bool writable = false;         // Through one of its names.
  bool exclusive = false;        // One of its names promises that no other changes it.
  bool has_bools = false;
};

// The slot of a variable whose contents are bound.
std::optional<ir::Slot> BoundSlot(const ir::Variable& variable);
inline ir::Slot DescriptorSlot(const ir::Instruction& resource_index) {
  return {ir::Space::kBuffer, resource_index.base, resource_index.index};
}
// Whether a variable's mode and qualifiers let the shader store to it.
bool IsWritable(const ir::Decorations& decorations);

class Bindings {
 public:
  // Binds what the reference shader uses.
  void Reset(const ir::Shader& shader, bool has_descriptors, const Feed& feed,
             std::span<const ir::Alias> aliases);
  // Adds what only `shader` uses, in place of what the last such shader added.
  void Extend(const ir::Shader& shader, bool has_descriptors, const Feed& feed);

  std::span<const Binding> all() const { return bindings_; }
  std::span<const Binding> of_reference() const { return all().first(reference_count_); }
  // The position in all() of a slot's memory, or the size of all().
  uint32_t Find(ir::Slot slot) const;
  // Whether two names of one buffer break a promise that one of them makes.
  bool HasForbiddenAlias() const;

  // What a word starts as.
  Words Read(uint32_t binding, uint32_t word) const;

 private:
  // Null if the reference has bound it already.
  Binding* Open(ir::Slot slot, ir::Mode mode, const Feed& feed);
  void AddVariable(const ir::Shader& shader, const ir::Variable& variable, Binding& binding);
  void AddDescriptors(const ir::Shader& shader, const ir::Function& function, const Feed& feed);
  void MarkBools(const ir::TypeTable& types, ir::TypeId id, uint64_t offset, Binding& binding);
  ir::Slot Resolve(ir::Slot slot) const;

  std::span<const ir::Alias> aliases_;
  std::vector<Binding> bindings_;
  std::vector<uint64_t> bool_words_;  // Sorted: a binding's position above a word's.
  size_t reference_count_ = 0;
  size_t reference_bools_ = 0;
};

}  // namespace passdiff::interp
