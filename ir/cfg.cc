#include "ir/cfg.h"

#include <algorithm>
#include <tuple>

namespace passdiff::ir {

void Cfg::Build(const Function& function) {
  FindBlocks(function);
  FindEdges(function);
  FindDominators();
}

void Cfg::FindBlocks(const Function& function) {
  blocks_.assign(1, {.first = ValueId(0), .reachable = true});
  facts_.assign(1, {});
  constructs_.clear();
  block_of_.resize(function.body.size());
  for (const ValueId id : function.body.ids()) {
    const BlockId current = blocks_.next_id().previous();
    block_of_[id] = current;
    const Op op = function[id].op;
    if (!IsMarker(op)) continue;

    blocks_[current].end = id;
    Block next{
        .first = id.next(), .construct = blocks_[current].construct, .loop = blocks_[current].loop};
    if (op == Op::kIf || op == Op::kLoop) {
      facts_[current].construct = static_cast<uint32_t>(constructs_.size());
      constructs_.push_back({.open = id});
      next.construct = id;
      if (op == Op::kLoop) next.loop = id;
    } else {
      const BlockId before = BlockOf(next.construct);
      facts_[current].construct = facts_[before].construct;
      Construct& construct = constructs_[facts_[current].construct];
      if (op == Op::kElse || op == Op::kContinuing) {
        construct.middle = id;
      } else {
        construct.close = id;
        next.construct = blocks_[before].construct;
        next.loop = blocks_[before].loop;
      }
    }
    blocks_.push_back(next);
    facts_.emplace_back();
  }
  blocks_.back().end = function.body.next_id();
}

void Cfg::FindEdges(const Function& function) {
  edges_.clear();
  for (const BlockId from : blocks_.ids()) {
    const Block& block = blocks_[from];
    const bool jumps = block.first != block.end && IsJump(function[block.end.previous()].op);
    const ValueId name = jumps ? block.end.previous() : block.end;
    if (!function.body.contains(name)) break;
    const auto add = [&](ValueId marker) { edges_.push_back({name, from, BlockAfter(marker)}); };
    switch (function[name].op) {
      case Op::kIf:
        add(name);
        add(ConstructOf(name).middle);
        break;
      case Op::kElse:
        add(ConstructOf(name).close);
        break;
      case Op::kEndIf:
      case Op::kLoop:
      case Op::kContinuing:
        add(name);
        break;
      case Op::kEndLoop:
        add(ConstructOf(name).open);
        break;
      case Op::kBreak:
        add(ConstructOf(block.loop).close);
        break;
      case Op::kContinue: {
        const Construct& loop = ConstructOf(block.loop);
        add(loop.middle ? loop.middle : loop.open);
        break;
      }
      default:  // Return and halt leave the function.
        break;
    }
  }
  std::ranges::sort(edges_, [](const Edge& a, const Edge& b) {
    return std::tie(a.to, a.from) < std::tie(b.to, b.from);
  });
  for (uint32_t i = 0; i < edges_.size(); ++i) {
    Facts& facts = facts_[edges_[i].to];
    if (facts.edge_count++ == 0) facts.first_edge = i;
  }
}

// The graph is reducible and in reverse postorder, so one sweep over the forward edges is enough.
void Cfg::FindDominators() {
  for (const BlockId id : blocks_.ids()) {
    Block& block = blocks_[id];
    const std::span<const Edge> edges = Predecessors(id);
    // Last edge first: then each walk up the tree starts where the one before ended.
    for (size_t i = edges.size(); i-- > 0;) {
      const BlockId from = edges[i].from;
      if (from >= id || !blocks_[from].reachable) continue;
      block.dominator = block.reachable ? CommonDominator(block.dominator, from) : from;
      block.reachable = true;
    }
  }
  for (BlockId id = blocks_.next_id().previous(); id != BlockId(0); id = id.previous()) {
    if (blocks_[id].dominator) facts_[blocks_[id].dominator].subtree += facts_[id].subtree;
  }
  for (const BlockId id : blocks_.ids()) {
    if (!blocks_[id].dominator) continue;
    Facts& parent = facts_[blocks_[id].dominator];
    facts_[id].preorder = parent.preorder + parent.numbered;
    parent.numbered += facts_[id].subtree;
  }
}

BlockId Cfg::CommonDominator(BlockId a, BlockId b) const {
  while (a != b) {
    BlockId& later = a > b ? a : b;
    later = blocks_[later].dominator;
  }
  return a;
}

}  // namespace passdiff::ir
