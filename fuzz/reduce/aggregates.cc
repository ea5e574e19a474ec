// Reductions of arrays, matrices and structs: their nesting, their children and their layout.
#include <algorithm>
#include <map>

#include "fuzz/reduce/reductions.h"
#include "fuzz/reduce/type_change.h"

namespace passdiff::fuzz {
namespace {

// An aggregate type, wherever it is or in one variable.
struct Occurrence {
  ir::TypeId type;
  ir::VariableId only;
};

// Outer types first, each once whatever its layout.
void CollectAggregates(const ir::TypeTable& types, ir::TypeId id, std::vector<ir::TypeId>& found) {
  const ir::Type& type = types[id];
  const auto is_same = [&](ir::TypeId other) { return types[other].bare_hash == type.bare_hash; };
  if (type.is_leaf() || std::ranges::any_of(found, is_same)) return;
  found.push_back(id);
  for (uint32_t i = 0; i < (type.is_struct() ? type.length : 1); ++i) {
    CollectAggregates(types, types.Child(id, i), found);
  }
}

// Copies need a type to change everywhere, and unrelated variables need it to change in one.
std::vector<Occurrence> FindAggregates(const ir::Shader& shader) {
  std::vector<ir::TypeId> all;
  std::vector<Occurrence> in_variables;
  std::map<uint64_t, unsigned> holders;
  const auto add = [&](ir::TypeId holder, ir::VariableId variable) {
    CollectAggregates(shader.types, holder, all);
    std::vector<ir::TypeId> own;
    CollectAggregates(shader.types, holder, own);
    for (const ir::TypeId type : own) {
      ++holders[shader.types[type].bare_hash];
      if (variable) in_variables.push_back({type, variable});
    }
  };
  for (const ir::VariableId id : shader.variables.ids()) add(shader.variables[id].type, id);
  ForEachInstruction(shader, [&](const Place& place) {
    if (place.in.op == ir::Op::kDerefCast || place.in.op == ir::Op::kDeclReg)
      add(place.in.type, {});
  });

  std::vector<Occurrence> occurrences;
  occurrences.reserve(all.size());
  for (const ir::TypeId type : all) occurrences.push_back({.type = type});
  for (const Occurrence& occurrence : in_variables) {
    if (holders[shader.types[occurrence.type].bare_hash] > 1) occurrences.push_back(occurrence);
  }
  return occurrences;
}

// Each child of a short type may go on its own.
constexpr uint32_t kShort = 16;

}  // namespace

void UnwrapAggregate(Draft& draft) {
  for (const auto [id, only] : FindAggregates(draft.shader())) {
    const ir::Type& type = draft.shader().types[id];
    TypeChange change = {.bare_hash = type.bare_hash, .unwrap = true, .only = only};
    if (!type.is_struct() || type.length == 1) {
      if (draft.Take()) ChangeTypes(draft, change);
      continue;
    }
    // The members that follow the kept one merge with it, and verify only if they are like it.
    for (change.drop_end = 0; change.drop_end < std::min(type.length, kShort); ++change.drop_end) {
      if (draft.Take()) ChangeTypes(draft, change);
    }
  }
}

void ShrinkAggregate(Draft& draft) {
  for (const auto [id, only] : FindAggregates(draft.shader())) {
    const ir::Type& type = draft.shader().types[id];
    const auto offer = [&, only = only](uint32_t begin, uint32_t end) {
      if (!draft.Take()) return;
      ChangeTypes(
          draft, {.bare_hash = type.bare_hash, .drop_begin = begin, .drop_end = end, .only = only});
    };
    const uint32_t length = ChildCount(type);
    if (length > 2) offer(1, length);
    for (uint32_t dropped = length / 2; dropped != 0; dropped /= 2) {
      offer(length - dropped, length);
      offer(0, dropped);
    }
    for (uint32_t i = 1; i + 1 < length && length <= kShort; ++i) offer(i, i + 1);
  }
}

void SimplifyLayout(Draft& draft) {
  using enum TypeChange::Layout;
  const auto offer = [&](ir::VariableId only) {
    if (draft.Take()) ChangeTypes(draft, {.layout = kNone, .only = only});
    if (draft.Take()) ChangeTypes(draft, {.layout = kTight, .only = only});
  };
  if (draft.Take()) ChangeTypes(draft, {.matrices_to_arrays = true});
  offer({});
  for (const ir::VariableId id : draft.shader().variables.ids()) offer(id);
}

}  // namespace passdiff::fuzz
