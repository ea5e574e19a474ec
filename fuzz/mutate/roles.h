// Finds the parts of a shader that an edit must leave alone. Changing them would make a cast lie
// about its pointer, an index leave its array, or a loop run for ever.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/flags.h"
#include "ir/shader.h"

namespace passdiff::fuzz::mutate {

enum class Role : uint8_t {
  kAddress,  // It is an address that escapes, or goes into one.
  kIndex,    // It goes into an index, an offset or a size.
  kCounter,  // It decides when a loop ends.
};
using RoleSet = ir::Flags<Role, uint8_t>;

class Roles {
 public:
  // Reuses its storage.
  void Find(const ir::Shader& shader);

  RoleSet Of(ir::FunctionId function, ir::ValueId value) const {
    return values_[starts_[function] + value.index()];
  }
  // The roles of what a variable holds.
  RoleSet Of(ir::VariableId variable) const { return variables_[variable]; }

 private:
  void Seed(const ir::Function& function);
  void Spread(const ir::Function& function, ir::ValueId id);
  void SpreadThroughMemory(const ir::Function& function, ir::ValueId deref, ir::ValueId value);
  void Add(RoleSet& roles, RoleSet added);
  RoleSet& At(ir::ValueId value) { return values_[start_ + value.index()]; }

  const ir::Shader* shader_ = nullptr;
  std::vector<RoleSet> values_;  // Of all functions, one after the other.
  ir::IdVector<ir::FunctionId, uint32_t> starts_;
  ir::IdVector<ir::VariableId, RoleSet> variables_;
  std::vector<ir::ValueId> open_;
  uint32_t start_ = 0;  // Of the function in hand.
  bool again_ = false;  // A role went where the backward sweep has already been.
};

}  // namespace passdiff::fuzz::mutate
