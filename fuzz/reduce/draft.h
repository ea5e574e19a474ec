// A copy of the best case so far, which one reduction edits.
//
// A reduction walks over its opportunities in a fixed order, asks Take at each, and edits only
// where the answer is yes. It need not prove its edit right: what does not verify, is no simpler or
// fails in another way is thrown away.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "fuzz/isolate/checker.h"
#include "fuzz/reduce/patch.h"
#include "fuzz/reduce/values.h"
#include "ir/case.h"

namespace passdiff::fuzz {

// An instruction of the best case.
struct Place {
  ir::FunctionId function_id;
  ir::ValueId id;
  const ir::Function& function;
  const ir::Instruction& in;

  ir::ValueId operand(unsigned index) const { return function.OperandValue(id, index); }
};

template <typename Visit>
void ForEachInstruction(const ir::Shader& shader, const Visit& visit) {
  for (const ir::FunctionId function_id : shader.functions.ids()) {
    const ir::Function& function = shader.functions[function_id];
    for (const ir::ValueId id : function.body.ids()) {
      visit(Place{function_id, id, function, function[id]});
    }
  }
}

// The lowest number that is no binding and no location yet.
uint32_t FreeIndex(const ir::Shader& shader);

// The opportunities to take, by their position in the walk.
struct Chunk {
  uint32_t begin = 0;
  uint32_t end = 0;
};

class Draft {
 public:
  // `copy` is where the edited case goes. It is first written when an opportunity is taken.
  Draft(const ir::Case& best, const Report& report, Values& values, Chunk chunk, ir::Case& copy)
      : best_(&best), report_(&report), values_(&values), chunk_(chunk), copy_(&copy) {}

  // To read. They do not change, and their ids are the copy's until Finish.
  const ir::Case& best() const { return *best_; }
  const ir::Shader& shader() const { return best_->shader; }
  const Report& report() const { return *report_; }
  Values& values() const { return *values_; }

  bool Take();
  uint32_t opportunities() const { return opportunities_; }

  // To edit, once an opportunity is taken.
  ir::Case& edited() const { return *copy_; }
  ir::Shader& edited_shader() const { return copy_->shader; }
  Patch& patch(ir::FunctionId function);
  Patch& patch(const Place& place) { return patch(place.function_id); }

  // Makes the patches' edits, and gives each deref the type and modes that now follow for it.
  void Finish();

 private:
  const ir::Case* best_;
  const Report* report_;
  Values* values_;
  Chunk chunk_;
  ir::Case* copy_;
  uint32_t opportunities_ = 0;
  std::deque<std::optional<Patch>> patches_;
};

}  // namespace passdiff::fuzz
