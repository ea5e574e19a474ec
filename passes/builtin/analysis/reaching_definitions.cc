#include "passes/builtin/analysis/reaching_definitions.h"

#include <algorithm>

namespace passdiff::passes::builtin {
namespace {

IdVector<BlockId, std::vector<BlockId>> FindDominanceFrontiers(const ir::Cfg& cfg) {
  IdVector<BlockId, std::vector<BlockId>> frontiers(cfg.blocks().size());
  for (const BlockId join : cfg.blocks().ids()) {
    for (const ir::Edge& edge : cfg.Predecessors(join)) {
      if (!cfg[edge.from].reachable) continue;
      for (BlockId block = edge.from; block != cfg[join].dominator; block = cfg[block].dominator) {
        // An earlier edge has walked the rest of the way.
        if (!frontiers[block].empty() && frontiers[block].back() == join) break;
        frontiers[block].push_back(join);
      }
    }
  }
  return frontiers;
}

}  // namespace

ReachingDefinitions::ReachingDefinitions(const ir::Cfg& cfg,
                                         IdVector<DefinitionId, Definition> stores)
    : cfg_(cfg), definitions_(std::move(stores)) {
  PlacePhis();
  RecordChanges();
}

DefinitionId ReachingDefinitions::Before(SlotId slot, ValueId position) const {
  const Time time = TimeOf(slot, cfg_.BlockOf(position), position);
  const auto next = std::ranges::lower_bound(changes_, time, {}, &Change::time);
  return next == changes_.begin() ? DefinitionId() : next[-1].current;
}

// Within a block, earlier subtrees end at 0, phis come at 1, and the instructions follow.
ReachingDefinitions::Time ReachingDefinitions::TimeOf(SlotId slot, BlockId block,
                                                      ValueId position) const {
  return {slot, uint64_t{cfg_.Subtree(block).first} << 32 | (position ? position.index() + 2 : 1)};
}

std::vector<ReachingDefinitions::Change> ReachingDefinitions::SortedDefinitions() const {
  std::vector<Change> sorted;
  sorted.reserve(definitions_.size());
  for (const DefinitionId id : definitions_.ids()) {
    const Definition& definition = definitions_[id];
    sorted.push_back({TimeOf(definition.slot, definition.block, definition.store), id});
  }
  std::ranges::sort(sorted, {}, &Change::time);
  return sorted;
}

void ReachingDefinitions::PlacePhis() {
  const IdVector<BlockId, std::vector<BlockId>> frontiers = FindDominanceFrontiers(cfg_);
  IdVector<BlockId, SlotId> last_phi(frontiers.size());
  std::vector<BlockId> pending;
  for (const Change& store : SortedDefinitions()) {
    const SlotId slot = store.time.first;
    pending.push_back(definitions_[store.current].block);
    while (!pending.empty()) {
      const BlockId block = pending.back();
      pending.pop_back();
      for (const BlockId join : frontiers[block]) {
        if (std::exchange(last_phi[join], slot) == slot) continue;
        definitions_.push_back({.slot = slot, .block = join});
        pending.push_back(join);
      }
    }
  }
}

// A definition holds until the walk leaves the subtree of its block. Then the one before it is
// back.
void ReachingDefinitions::RecordChanges() {
  std::vector<Change> ends;
  const auto end_before = [&](Time time) {
    for (; !ends.empty() && ends.back().time < time; ends.pop_back()) {
      changes_.push_back(ends.back());
    }
  };
  for (const Change& start : SortedDefinitions()) {
    end_before(start.time);
    const uint64_t end = uint64_t{cfg_.Subtree(definitions_[start.current].block).second} << 32;
    const DefinitionId hidden = changes_.empty() ? DefinitionId() : changes_.back().current;
    ends.push_back({{start.time.first, end}, hidden});
    changes_.push_back(start);
  }
  end_before({SlotId(), 0});
}

}  // namespace passdiff::passes::builtin
