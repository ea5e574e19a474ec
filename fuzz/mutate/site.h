// The place where one edit happens. An edit appends what it needs to the end of the function, using
// only values that are available at the point, and Commit then moves that to the point.
#pragma once

#include <cstdint>

#include "fuzz/mutate/roles.h"
#include "fuzz/random.h"
#include "ir/builder.h"
#include "ir/case.h"
#include "ir/cfg.h"
#include "passes/feature.h"

namespace passdiff::fuzz::mutate {

using ir::Op;
using ir::TypeId;
using ir::ValueId;
using passes::Feature;

class Site {
 public:
  Random random{0};
  passes::Features features;  // What the compilers can express.

  // Chooses a function, by size. An edit that succeeds needs a new call.
  void Open(ir::Case& test_case);

  ir::Case& test_case() const { return *case_; }
  ir::Shader& shader() const { return case_->shader; }
  ir::TypeTable& types() const { return shader().types; }
  ir::FunctionId function_id() const { return function_; }
  ir::Function& function() const { return shader().functions[function_]; }
  ir::Builder builder() const { return {shader(), function_}; }
  ir::Instruction& operator[](ValueId id) const { return function()[id]; }
  const ir::Type& TypeOf(ValueId deref) const { return types()[function()[deref].type]; }
  bool Sometimes(Feature feature, uint32_t percent) {
    return features.Has(feature) && random.Percent(percent);
  }

  RoleSet RolesOf(ValueId id) const { return id < end_ ? roles_.Of(function_, id) : RoleSet(); }
  RoleSet RolesOf(ir::VariableId id) const {
    return id.index() < variable_count_ ? roles_.Of(id) : RoleSet();
  }
  // Whether it is a deref of memory that holds plain data, which edits may read and write.
  bool PointsToData(ValueId id) const;

  // The first instruction that passes the test, searching from a random one; nothing if none does.
  template <typename Test>
  ValueId Find(const Test& test) {
    const uint32_t count = end_.index();
    for (uint32_t i = 0, at = random.Below(count); i < count; ++i) {
      if (test(ValueId(at), function()[ValueId(at)])) return ValueId(at);
      at = at + 1 == count ? 0 : at + 1;
    }
    return {};
  }

  // Puts the point before an instruction, or as soon after it as a statement can stand.
  void PointAt(ValueId id);
  // Mostly a few instructions away, since passes compare neighbouring accesses.
  void PointNear(ValueId id);
  ValueId point() const { return point_; }
  bool IsAvailable(ValueId id) const {
    return id >= end_ || (id < point_ && cfg_.Dominates(cfg_.BlockOf(id), block_));
  }
  bool InContinuingPart() const;
  bool InLoop() const { return bool{cfg_[block_].loop}; }

  // Moves what was appended to the point, and removes `erased`, which has no result. Returns true,
  // as a successful edit does.
  bool Commit(ValueId erased = {});
  // Drops what was appended.
  void Abandon() { function().body.resize(end_.index()); }

 private:
  ir::Case* case_ = nullptr;
  ir::FunctionId function_;
  ValueId end_;  // Of the body as it was opened.
  size_t variable_count_ = 0;
  ValueId point_;
  ir::BlockId block_;
  ir::Cfg cfg_;
  Roles roles_;
};

}  // namespace passdiff::fuzz::mutate
