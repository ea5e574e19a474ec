// Aliasing within a variable: the parts that some accesses can reach, and so keep in memory.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "passes/builtin/analysis/places.h"

namespace passdiff::passes::builtin {

// A set of vectors and scalars of a function's variables, kept as a trie of paths. A dynamic index
// stands for every element, so `a[i].x` covers `a[2].x` and not `a[2].y`. The derefs must lead to a
// variable with no reinterpretation.
class PinnedParts {
 public:
  PinnedParts(const Shader& shader, const Function& function)
      : shader_(shader), function_(function) {}

  // Adds all that `deref` can reach.
  void Pin(ValueId deref);
  // Whether all that `deref` can reach is in the set.
  bool Covers(ValueId deref);

 private:
  using NodeId = ir::Id<struct NodeTag>;
  struct Node {
    bool pinned = false;  // With all that lies below.
    bool has_constant_edges = false;
  };

  VariableId ReadPath(ValueId deref);
  NodeId AddEdge(NodeId from, uint32_t index);
  void FollowEdge(NodeId from, uint32_t index, std::vector<NodeId>& to) const;
  bool Covers(std::span<const NodeId> nodes, TypeId type, std::span<const uint32_t> rest) const;

  const Shader& shader_;
  const Function& function_;
  IdVector<NodeId, Node> nodes_;
  // By node and index. The edges from no node lead to the variables.
  std::unordered_map<uint64_t, NodeId> edges_;
  std::vector<ValueId> path_;
  std::vector<uint32_t> indices_;
};

}  // namespace passdiff::passes::builtin
