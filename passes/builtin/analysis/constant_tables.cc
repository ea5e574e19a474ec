#include "passes/builtin/analysis/constant_tables.h"

#include <utility>

#include "ir/cfg.h"

namespace passdiff::passes::builtin {
namespace {

struct Candidate {
  bool constant = false;
  bool read = false;
  std::vector<ValueId> stores;
};

class TableFinder {
 public:
  TableFinder(const Shader& shader, const Usage& usage)
      : shader_(shader), usage_(usage), candidates_(shader.variables.size()) {
    for (const VariableId id : shader.variables.ids()) {
      const Variable& variable = shader.variables[id];
      candidates_[id].constant = variable.mode() == Mode::kFunction && !usage[id].escapes() &&
                                 !usage[id].needs_memory && !variable.initializer.pointee;
    }
  }

  std::vector<ConstantTable> Run() {
    for (const FunctionId id : shader_.functions.ids()) {
      cfg_.Build(shader_.functions[id]);
      CheckWrites(shader_.functions[id], usage_.places(id));
      CheckReads(shader_.functions[id], usage_.places(id));
    }
    std::vector<ConstantTable> tables;
    for (const VariableId id : candidates_.ids()) {
      Candidate& candidate = candidates_[id];
      const bool is_set = !candidate.stores.empty() || shader_.variables[id].initializer;
      if (candidate.constant && candidate.read && is_set) {
        tables.push_back({id, std::move(candidate.stores)});
      }
    }
    return tables;
  }

 private:
  void CheckWrites(const Function& function, const Places& places) {
    for (const ValueId id : function.body.ids()) {
      const Op op = function[id].op;
      if (op != Op::kStore && op != Op::kCopy) continue;
      const Place& place = places[function.OperandValue(id, 0)];
      if (!place.variable || !candidates_[place.variable].constant) continue;
      Candidate& candidate = candidates_[place.variable];
      candidate.stores.push_back(id);
      candidate.constant = op == Op::kStore && !place.dynamic &&
                           function[function.OperandValue(id, 1)].op == Op::kConst &&
                           cfg_.BlockOf(id) == cfg_.BlockOf(candidate.stores.front());
    }
  }

  void CheckReads(const Function& function, const Places& places) {
    for (const ValueId id : function.body.ids()) {
      const Op op = function[id].op;
      if (op != Op::kLoad && op != Op::kCopy) continue;
      const VariableId variable = places[function.OperandValue(id, op == Op::kCopy)].variable;
      if (!variable) continue;
      Candidate& candidate = candidates_[variable];
      candidate.read = true;
      if (!candidate.stores.empty() && !cfg_.IsAvailable(candidate.stores.back(), id)) {
        candidate.constant = false;
      }
    }
  }

  const Shader& shader_;
  const Usage& usage_;
  IdVector<VariableId, Candidate> candidates_;
  ir::Cfg cfg_;
};

}  // namespace

std::vector<ConstantTable> FindConstantTables(const Shader& shader, const Usage& usage) {
  return TableFinder(shader, usage).Run();
}

std::vector<uint64_t> ContentsOf(const Shader& shader, const Usage& usage,
                                 const ConstantTable& table) {
  const Variable& variable = shader.variables[table.variable];
  const Function& function = shader.functions[variable.function];
  std::vector<uint64_t> scalars = variable.initializer.scalars;
  scalars.resize(shader.types[variable.type].scalar_count);
  for (const ValueId store : table.stores) {
    const Place& place = usage.places(variable.function)[function.OperandValue(store, 0)];
    if (place.out_of_bounds) continue;
    const std::span<const uint64_t> components = function.Literals(function.OperandValue(store, 1));
    for (size_t i = 0; i < components.size(); ++i) {
      if ((function[store].write_mask >> i & 1) != 0)
        scalars[place.first_scalar + i] = components[i];
    }
  }
  return scalars;
}

}  // namespace passdiff::passes::builtin
