// The control-flow graph of a function, with dominance.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "ir/id.h"
#include "ir/shader.h"

namespace passdiff::ir {

struct Edge {
  ValueId name;  // The jump or marker that phis know it by.
  BlockId from;
  BlockId to;
};

struct Block {
  ValueId first;  // Its first instruction.
  ValueId end;    // The marker that ends it, or the end of the body.
  // The `if` or `loop` marker of the innermost construct around it, and of the innermost loop.
  ValueId construct;
  ValueId loop;
  BlockId dominator;  // The immediate one. The first block and unreachable ones have none.
  bool reachable = false;

  IdRange<ValueId> ids() const { return {first, end}; }
};

// The markers of one if or loop.
struct Construct {
  ValueId open;
  ValueId middle;  // `else`, or `continuing` if the loop has one.
  ValueId close;
};

// Blocks are numbered in the order of the body. As in NIR, an unreachable block is still a
// predecessor of the block that it falls into, and everything dominates it.
class Cfg {
 public:
  Cfg() = default;
  explicit Cfg(const Function& function) { Build(function); }

  // Needs properly nested markers, and breaks and continues inside loops. Reuses its storage.
  void Build(const Function& function);

  const IdVector<BlockId, Block>& blocks() const { return blocks_; }
  const Block& operator[](BlockId id) const { return blocks_[id]; }
  // A marker belongs to the block that it ends.
  BlockId BlockOf(ValueId id) const { return block_of_[id]; }
  // The edges into a block, in the order of the body, which is the order of its phis' operands.
  std::span<const Edge> Predecessors(BlockId id) const {
    return std::span(edges_).subspan(facts_[id].first_edge, facts_[id].edge_count);
  }
  // The construct that any of its markers belongs to.
  const Construct& ConstructOf(ValueId marker) const {
    return constructs_[facts_[BlockOf(marker)].construct];
  }

  // A block dominates itself.
  bool Dominates(BlockId a, BlockId b) const {
    if (!blocks_[b].reachable) return true;
    return blocks_[a].reachable && facts_[b].preorder - facts_[a].preorder < facts_[a].subtree;
  }
  // The numbers, in a preorder walk of the dominator tree, of a reachable block and of the first
  // block after it that it does not dominate.
  std::pair<uint32_t, uint32_t> Subtree(BlockId id) const {
    return {facts_[id].preorder, facts_[id].preorder + facts_[id].subtree};
  }
  // Whether an instruction at `use` may have `definition` as an operand. For a phi's operand, `use`
  // is the name of the edge.
  bool IsAvailable(ValueId definition, ValueId use) const {
    return definition < use && Dominates(BlockOf(definition), BlockOf(use));
  }

 private:
  struct Facts {
    uint32_t construct = 0;  // That of the marker that ends the block.
    uint32_t first_edge = 0;
    uint32_t edge_count = 0;
    uint32_t preorder = 0;  // In the dominator tree.
    uint32_t subtree = 1;   // The blocks that it dominates, itself included.
    uint32_t numbered = 1;  // Those of them that have a preorder number so far.
  };

  void FindBlocks(const Function& function);
  void FindEdges(const Function& function);
  void FindDominators();
  BlockId BlockAfter(ValueId marker) const { return BlockOf(marker).next(); }
  BlockId CommonDominator(BlockId a, BlockId b) const;

  IdVector<BlockId, Block> blocks_;
  IdVector<BlockId, Facts> facts_;
  IdVector<ValueId, BlockId> block_of_;
  std::vector<Construct> constructs_;
  std::vector<Edge> edges_;  // Sorted by target.
};

}  // namespace passdiff::ir
