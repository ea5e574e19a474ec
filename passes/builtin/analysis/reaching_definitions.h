// Which definition of a slot reaches each point, once phis stand where definitions meet.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "ir/cfg.h"
#include "passes/builtin/common.h"

namespace passdiff::passes::builtin {

using SlotId = ir::Id<struct SlotTag>;
using DefinitionId = ir::Id<struct DefinitionTag>;

struct Definition {
  SlotId slot;
  BlockId block;
  ValueId store;  // Nothing for a phi.
};

// Phis go on the iterated dominance frontiers. Their sources are looked up only on demand, so the
// cost does not grow with slots times blocks, or with the edges into a phi that nothing reads.
class ReachingDefinitions {
 public:
  // The stores lie in reachable blocks. They keep their positions among the definitions.
  ReachingDefinitions(const ir::Cfg& cfg, IdVector<DefinitionId, Definition> stores);

  const IdVector<DefinitionId, Definition>& definitions() const { return definitions_; }
  // For an instruction, or the name of an edge, in a reachable block. Nothing means the value that
  // the slot has on entry.
  DefinitionId Before(SlotId slot, ValueId position) const;

 private:
  // A point in a preorder walk of the dominator tree, with one walk after the other for each slot.
  using Time = std::pair<SlotId, uint64_t>;
  struct Change {
    Time time;
    DefinitionId current;
  };

  Time TimeOf(SlotId slot, BlockId block, ValueId position) const;
  std::vector<Change> SortedDefinitions() const;
  void PlacePhis();
  void RecordChanges();

  const ir::Cfg& cfg_;
  IdVector<DefinitionId, Definition> definitions_;
  std::vector<Change> changes_;  // Sorted by time.
};

}  // namespace passdiff::passes::builtin
