// Edits to one function that are noted first and made together, so that ids hold until the end.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "fuzz/reduce/values.h"
#include "ir/builder.h"

namespace passdiff::fuzz {

// Removing is always safe. A user of a removed value gets the constant that the value had, a user
// of a removed pointer goes too, and so does the code after a jump that no longer ends its block.
// Instructions and their operands may also be changed in place.
class Patch : public ir::Builder {
 public:
  Patch(ir::Shader& shader, ir::FunctionId function, Values& values);

  // What the builder adds from now on goes before `position`, which may be the end of the body.
  void InsertBefore(ir::ValueId position);
  void Remove(ir::ValueId id) { EditOf(id).removed = true; }
  // From `first` to `last`, both included.
  void Remove(ir::ValueId first, ir::ValueId last);
  // Removes `id`, whose users get `value`.
  void Replace(ir::ValueId id, ir::ValueId value) { EditOf(id).replacement = value; }

  // A constant at the top of the function. It takes the place of every equal one.
  ir::ValueId Constant(unsigned bits, std::span<const uint64_t> components);
  ir::ValueId Constant(unsigned bits, uint64_t value) { return Constant(bits, {&value, 1}); }
  // The same, for what `id` computed.
  ir::ValueId ConstantFor(ir::ValueId id);

  void Finish();

 private:
  struct Edit {
    ir::ValueId replacement;
    ir::ValueId before;  // Of an added instruction; none for a constant at the top.
    bool removed = false;
  };

  Edit& EditOf(ir::ValueId id);
  void ShareConstants();
  std::vector<ir::ValueId> Order();
  bool MendOperands(ir::ValueId id);
  void MendAll(std::span<const ir::ValueId> order);

  ir::FunctionId id_;
  Values* values_;
  ir::ValueId old_end_;
  ir::ValueId position_ = ir::ValueId(0);
  ir::IdVector<ir::ValueId, Edit> edits_;
  std::map<std::pair<unsigned, std::vector<uint64_t>>, ir::ValueId> constants_;
};

// Whether the instruction's value names memory or a register, so that no constant can stand for it.
bool IsHandle(ir::Op op);

}  // namespace passdiff::fuzz
