// Unique names for the parts of a shader, as its text shows them. A label is letters, digits and
// `_`, and namesakes are told apart by `.1`, `.2` and so on. Safe on a shader that does not verify:
// an id that names nothing gets `?`.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/shader.h"

namespace passdiff::ir {

// Counting namesakes alone keeps most labels the same when a pass adds or removes something.
class LabelScope {
 public:
  std::string Claim(const std::string& stem);

 private:
  std::unordered_map<std::string, uint32_t> counts_;
};

class ShaderLabels {
 public:
  explicit ShaderLabels(const Shader& shader);

  std::string_view Of(VariableId id) const { return Find(variables_, id); }
  std::string_view Of(FunctionId id) const { return Find(functions_, id); }
  // A type as it is written.
  std::string Of(TypeId id) const;
  // A member's name, or its number where the name would not identify it.
  std::string OfMember(TypeId id, uint32_t index) const;
  // A label for each of the function's values, taken from what the value is.
  IdVector<ValueId, std::string> OfValues(const Function& function) const;

  // The structs in use, each after those that it contains.
  const std::vector<TypeId>& structs() const { return structs_; }
  // The function's locals; with no function, all other variables.
  const std::vector<VariableId>& VariablesOf(FunctionId id) const {
    return owned_[id.next().index()];
  }

 private:
  template <typename IdType>
  static std::string_view Find(const IdVector<IdType, std::string>& labels, IdType id) {
    return labels.contains(id) ? std::string_view(labels[id]) : "?";
  }
  void LabelStructs(TypeId id, LabelScope& scope);
  std::string StemOf(const Function& function, ValueId id,
                     const IdVector<ValueId, std::string>& earlier) const;

  const Shader& shader_;
  IdVector<VariableId, std::string> variables_;
  IdVector<FunctionId, std::string> functions_;
  IdVector<TypeId, std::string> struct_labels_;
  std::vector<TypeId> structs_;
  std::vector<std::vector<VariableId>> owned_;
};

// An instruction's operands, or none if they lie outside the pool.
std::span<const Operand> OperandsIfSound(const Function& function, ValueId id);
// The same for a constant's components.
std::span<const uint64_t> LiteralsIfSound(const Function& function, ValueId id);

}  // namespace passdiff::ir
