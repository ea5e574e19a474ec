// Escape analysis: how each variable's address is used. Dead derefs count for nothing.
#pragma once

#include <cstdint>

#include "passes/builtin/analysis/places.h"

namespace passdiff::passes::builtin {

// No pass writes out a larger copy or initializer piece by piece.
inline constexpr uint64_t kMaxUnrolledScalars = 1U << 16;

bool IsHugeCopy(const Shader& shader, const Function& function, const Places& places, ValueId copy);
bool HasHugeInitializer(const Shader& shader, const Variable& variable);
// An atomic, or a bool that is loaded or stored as the 32 bits that it takes in memory.
bool NeedsMemory(const Shader& shader, const Function& function, ValueId id);

struct VariableUsage {
  // Its address goes where no deref chain shows it: into a call, a phi, arithmetic or memory.
  bool leaked = false;
  bool reinterpreted = false;  // By a cast, pointer-as-array, memcpy or array_length.
  bool needs_memory = false;   // Some access to it does.
  bool is_written = false;
  bool is_interpolated = false;
  bool has_component_deref = false;
  bool has_huge_copy = false;
  bool has_many_users = false;
  FunctionId user;  // A function that uses it.

  // A pointer to any part can be cast to reach the rest, so a variable escapes as a whole. One that
  // does not is accessed only through member and index steps from its own name.
  bool escapes() const { return leaked || reinterpreted; }
};

// Describes the shader as it was: during a rewrite, the places are those of the old body.
class Usage {
 public:
  explicit Usage(const Shader& shader);

  const VariableUsage& operator[](VariableId id) const { return variables_[id]; }
  const Places& places(FunctionId id) const { return places_[id]; }

 private:
  void AddUses(const Shader& shader, FunctionId id);

  IdVector<VariableId, VariableUsage> variables_;
  IdVector<FunctionId, Places> places_;
};

}  // namespace passdiff::passes::builtin
