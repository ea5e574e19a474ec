#include "ir/rewriter.h"

#include <algorithm>
#include <utility>

#include "ir/cfg.h"

namespace passdiff::ir {
namespace {

Function TakeBody(Function& function) {
  Function old;
  old.parameters = function.parameters;
  std::swap(old.body, function.body);
  std::swap(old.operands, function.operands);
  std::swap(old.literals, function.literals);
  function.body.reserve(old.body.size());
  function.operands.reserve(old.operands.size());
  function.literals.reserve(old.literals.size());
  return old;
}

// Fits a phi's sources to `edges`. Returns whether each of them has a value.
bool FitSources(Builder& builder, ValueId phi, std::span<const Edge> edges,
                std::vector<PhiSource>& sources) {
  sources.clear();
  for (const Edge& edge : edges) sources.push_back({.edge = edge.name});
  const std::span<const Operand> operands = builder.function().Operands(phi);
  for (size_t i = 0; i < operands.size(); i += 2) {
    const auto found = std::ranges::lower_bound(sources, operands[i].value, {}, &PhiSource::edge);
    if (found != sources.end() && found->edge == operands[i].value) {
      found->value = operands[i + 1].value;
    }
  }
  builder.SetPhiSources(phi, sources);
  return std::ranges::all_of(sources, [](const PhiSource& s) { return bool{s.value}; });
}

// Starts the function with an undef for each of `phis`, and gives it to the sources with no value.
void AddUndefSources(Shader& shader, FunctionId id, std::span<const ValueId> phis) {
  const Function old = TakeBody(shader.functions[id]);
  Builder builder(shader, id);
  Cloner cloner(old, builder);
  for (const ValueId phi : phis) builder.Undef(old[phi].shape);
  for (const ValueId value : old.body.ids()) cloner.Keep(value);
  cloner.MapPhis();
  for (size_t i = 0; i < phis.size(); ++i) {
    for (Operand& operand : builder.function().Operands(cloner.Map(phis[i]))) {
      if (!operand.value) operand.value = ValueId(i);
    }
  }
}

}  // namespace

Cloner::Cloner(const Function& from, Builder& to)
    : from_(&from), to_(&to), map_(from.body.size()) {}

ValueId Cloner::Keep(ValueId id) {
  const Instruction& instruction = (*from_)[id];
  if (instruction.op == Op::kConst) {
    return map_[id] = to_->Const(instruction.shape.bits, from_->Literals(id));
  }
  const ValueId copy = to_->Add(instruction, from_->Operands(id));
  if (instruction.op == Op::kPhi) {
    phis_.push_back(copy);
  } else {
    for (Operand& operand : to_->function().Operands(copy)) operand.value = map_[operand.value];
  }
  return map_[id] = copy;
}

void Cloner::MapPhis() {
  for (const ValueId phi : phis_) {
    for (Operand& operand : to_->function().Operands(phi)) {
      if (operand.value) operand.value = map_[operand.value];
    }
  }
  phis_.clear();
}

Rewriter::Rewriter(Shader& shader, FunctionId function)
    : Builder(shader, function),
      id_(function),
      old_(TakeBody(shader.functions[function])),
      cloner_(old_, *this) {}

void Rewriter::Finish() {
  cloner_.MapPhis();
  RepairPhis(shader(), id_);
}

void RepairPhis(Shader& shader, FunctionId function) {
  Builder builder(shader, function);
  const auto& body = builder.function().body;
  if (std::ranges::find(body, Op::kPhi, &Instruction::op) == body.end()) return;

  const Cfg cfg(builder.function());
  std::vector<PhiSource> sources;
  std::vector<ValueId> incomplete;
  for (const ValueId id : body.ids()) {
    if (body[id].op != Op::kPhi) continue;
    if (!FitSources(builder, id, cfg.Predecessors(cfg.BlockOf(id)), sources)) {
      incomplete.push_back(id);
    }
  }
  if (!incomplete.empty()) AddUndefSources(shader, function, incomplete);
}

}  // namespace passdiff::ir
