#include "passes/builtin/analysis/pinned_parts.h"

#include <algorithm>

#include "ir/deref.h"

namespace passdiff::passes::builtin {
namespace {

constexpr uint64_t EdgeKey(uint32_t node, uint32_t index) { return uint64_t{node} << 32 | index; }

}  // namespace

void PinnedParts::Pin(ValueId deref) {
  NodeId node = AddEdge({}, ReadPath(deref).index());
  for (const uint32_t index : indices_) {
    nodes_[node].has_constant_edges |= index != kAnyIndex;
    node = AddEdge(node, index);
  }
  nodes_[node].pinned = true;
}

bool PinnedParts::Covers(ValueId deref) {
  const VariableId variable = ReadPath(deref);
  std::vector<NodeId> roots;
  FollowEdge({}, variable.index(), roots);
  return Covers(roots, shader_.variables[variable].type, indices_);
}

VariableId PinnedParts::ReadPath(ValueId deref) {
  ir::PathOf(function_, WithoutComponent(shader_, function_, deref), path_);
  indices_.clear();
  for (const ValueId step : std::span(path_).subspan(1)) {
    indices_.push_back(IndexOfStep(shader_, function_, step));
  }
  return function_[path_.front()].variable();
}

PinnedParts::NodeId PinnedParts::AddEdge(NodeId from, uint32_t index) {
  NodeId& to = edges_[EdgeKey(from.index(), index)];
  if (!to) to = nodes_.Add({});
  return to;
}

void PinnedParts::FollowEdge(NodeId from, uint32_t index, std::vector<NodeId>& to) const {
  const auto found = edges_.find(EdgeKey(from.index(), index));
  if (found != edges_.end()) to.push_back(found->second);
}

// `nodes` match the path so far. Past the end of the path, every child counts.
bool PinnedParts::Covers(std::span<const NodeId> nodes, TypeId type,
                         std::span<const uint32_t> rest) const {
  if (shader_.types[type].scalar_count == 0) return true;
  bool children_differ = shader_.types[type].is_struct();
  for (const NodeId node : nodes) {
    if (nodes_[node].pinned) return true;
    children_differ |= nodes_[node].has_constant_edges;
  }
  if (nodes.empty() || shader_.types[type].is_leaf()) return false;

  const auto covers_child = [&](uint32_t index) {
    std::vector<NodeId> below;
    for (const NodeId node : nodes) {
      FollowEdge(node, index, below);
      FollowEdge(node, kAnyIndex, below);
    }
    return Covers(below, shader_.types.Child(type, index), rest.subspan(rest.empty() ? 0 : 1));
  };
  if (!rest.empty() && rest.front() != kAnyIndex) return covers_child(rest.front());
  const uint32_t count = children_differ ? shader_.types[type].length : 1;
  for (uint32_t i = 0; i < count; ++i) {
    if (!covers_child(i)) return false;
  }
  return true;
}

}  // namespace passdiff::passes::builtin
