// The objects of one run: where each lies in memory, and what it starts as.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "interp/bindings.h"
#include "interp/interface.h"
#include "interp/interpreter.h"
#include "interp/memory.h"
#include "interp/pointer.h"
#include "interp/program.h"

namespace passdiff::interp {

// Numbered in this order: the variables, the bindings, the registers, scratch and constant data.
class Objects {
 public:
  explicit Objects(Memory& memory);
  ~Objects();

  // Resets the memory too. False if it is too large to run.
  bool Reset(const ir::Shader& shader, const Program& program, const Feed& feed,
             const Bindings& bindings, bool observe_shared);

  const Object& operator[](uint32_t index) const { return objects_[index]; }
  uint32_t OfBinding(uint32_t index) const { return first_binding_ + index; }
  uint32_t OfRegister(uint32_t index) const { return first_register_ + index; }
  uint32_t scratch() const { return constant_data() - 1; }
  uint32_t constant_data() const { return static_cast<uint32_t>(objects_.size() - 1); }
  ir::VariableId VariableOf(uint32_t object) const {
    return object < first_binding_ ? ir::VariableId(object) : ir::VariableId();
  }
  std::span<const InterfaceWord> outputs() const { return outputs_; }

  // Points to a whole object, which gets its initial contents now if it has none yet.
  Place Whole(uint32_t object, ir::TypeId type = {}) {
    Prepare(object);
    return {.object = object, .end = objects_[object].size, .type = type};
  }
  Place Nowhere() const { return {.object = scratch(), .fault = Fault::kUndefined}; }
  // What an output word holds if the shader does not set it.
  Cell Unwritten(const InterfaceWord& output) const;

  // Ends the life of a function's locals, and returns how many words they have.
  uint64_t Leave(ir::FunctionId function);

  // A pointer that is used as a value is a handle, which each of the value's cells holds.
  Cell HandleOf(Place place);
  // A pointer to a local of a call that has returned is undefined, if `checks_lifetime`.
  Place Resolve(uint32_t handle, bool checks_lifetime);

 private:
  struct Escaped {
    Place place;
    uint32_t generation = 0;

    bool operator==(const Escaped&) const = default;
  };
  struct Handles;

  void Prepare(uint32_t object) {
    if (!objects_[object].prepared) Initialize(object);
  }
  void Initialize(uint32_t object);
  void PaintInitializer(const ir::Variable& variable, uint32_t region);
  void FillInput(ir::VariableId id);
  void AddOutput(ir::VariableId id);
  void AddVariable(const ir::Variable& variable, const Bindings& bindings);
  uint32_t SharedRegion(const ir::Variable& variable, uint32_t size);
  void AddPlain(ir::Mode mode, uint32_t size, ir::FunctionId owner = {});
  void AddObject(const Object& object, ir::FunctionId owner);

  Memory& memory_;
  const ir::Shader* shader_ = nullptr;
  const Feed* feed_ = nullptr;
  bool observe_shared_ = false;
  std::vector<Object> objects_;
  uint32_t first_binding_ = 0;
  uint32_t first_register_ = 0;
  uint32_t shared_count_ = 0;
  uint32_t shared_blocks_ = 0;  // The region of all shared blocks.
  // The locals of each function, as linked lists.
  ir::IdVector<ir::FunctionId, uint32_t> first_local_;
  std::vector<uint32_t> next_local_;
  std::vector<InterfaceWord> outputs_;
  std::vector<InterfaceWord> input_words_;
  std::vector<Escaped> escaped_;
  std::unique_ptr<Handles> handles_;  // The position of each of those.
};

}  // namespace passdiff::interp
