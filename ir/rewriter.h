// Structural edits. A function is edited by building its body again in one sweep:
//
//   Rewriter rewriter(shader, function);
//   for (const ValueId id : rewriter.old().body.ids()) {
//     if (rewriter.old()[id].op == Op::kUndef) {
//       rewriter.Replace(id, rewriter.Splat(rewriter.old()[id].shape, 0));
//     } else {
//       rewriter.Keep(id);
//     }
//   }
//   rewriter.Finish();
#pragma once

#include <vector>

#include "ir/builder.h"
#include "ir/shader.h"

namespace passdiff::ir {

// Copies instructions from one function to the end of another, and tracks what each has become.
class Cloner {
 public:
  Cloner(const Function& from, Builder& to);

  // Appends a copy of `id` with its operands mapped. Types, variables and callees stay as they are.
  ValueId Keep(ValueId id);
  // Makes later copies use `value`, which belongs to the new function, in place of `id`. A marker
  // or jump can be replaced too, which renames its edge.
  void Replace(ValueId id, ValueId value) { map_[id] = value; }
  // What `id` has become; nothing if it was neither kept nor replaced.
  ValueId Map(ValueId id) const { return map_[id]; }
  Operand Map(const Operand& operand) const { return {map_[operand.value], operand.swizzle}; }
  // Maps the operands of the kept phis, which may refer forward. Call it once, last.
  void MapPhis();

 private:
  const Function* from_;
  Builder* to_;
  IdVector<ValueId, ValueId> map_;
  std::vector<ValueId> phis_;  // In the new function.
};

// Takes a function's body out of the shader, and builds the new one in its place.
class Rewriter : public Builder {
 public:
  Rewriter(Shader& shader, FunctionId function);
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;

  const Function& old() const { return old_; }
  ValueId Keep(ValueId id) { return cloner_.Keep(id); }
  void Replace(ValueId id, ValueId value) { cloner_.Replace(id, value); }
  ValueId Map(ValueId id) const { return cloner_.Map(id); }
  Operand Map(const Operand& operand) const { return cloner_.Map(operand); }

  // Completes the phis, and fits them to the new control flow as RepairPhis does.
  void Finish();

 private:
  FunctionId id_;
  Function old_;
  Cloner cloner_;
};

// Gives each phi one source for each edge into its block, in order. A source whose edge is gone is
// dropped, and an edge with no source, or with one that names no value, gets an undef.
void RepairPhis(Shader& shader, FunctionId function);

}  // namespace passdiff::ir
