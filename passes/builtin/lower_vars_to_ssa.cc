// Turns each scalar and vector of a local into SSA values, unless a dynamic index or an atomic can
// reach it, or the local escapes.
//
//   store x, a
//   if c:                                   if c:
//     store x.y, b                =>          t = vec a.x, b
//   v = load x                              v = phi t, a
//
// Copies of such parts become loads and stores first. A phi is made only where a load needs it.
// The variables stay for remove_dead_variables.
#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/bits.h"
#include "passes/builtin/analysis/pinned_parts.h"
#include "passes/builtin/analysis/reaching_definitions.h"
#include "passes/builtin/analysis/usage.h"
#include "passes/builtin/edit/copies.h"
#include "passes/builtin/edit/initializers.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"

namespace passdiff::passes::builtin {
namespace {

// The loads, stores and copies that touch a promotable part, lie out of bounds, or move nothing.
IdVector<ValueId, bool> ChooseAccesses(const Shader& shader, const Function& function,
                                       const Places& places, const Usage& usage) {
  PinnedParts pinned(shader, function);
  std::vector<std::pair<ValueId, ValueId>> candidates;  // Accesses and their derefs.
  IdVector<ValueId, bool> chosen(places.size());
  for (const ValueId id : places.ids()) {
    const Op op = function[id].op;
    if (IsDeref(op)) continue;
    for (const ir::Operand& operand : function.Operands(id)) {
      const Place& place = places[operand.value];
      if (!place.variable || !shader.variables[place.variable].function) continue;
      if (usage[place.variable].escapes()) continue;
      const bool can_go = op == Op::kCopy ? !IsHugeCopy(shader, function, places, id)
                                          : !NeedsMemory(shader, function, id);
      if (place.out_of_bounds || shader.types[function[operand.value].type].scalar_count == 0) {
        if (can_go) chosen[id] = true;
      } else if (can_go && !place.dynamic) {
        candidates.emplace_back(id, operand.value);
      } else {
        pinned.Pin(operand.value);
      }
    }
  }
  for (const auto& [access, deref] : candidates) {
    if (!pinned.Covers(deref)) chosen[access] = true;
  }
  return chosen;
}

// One scalar or vector of a local.
struct Slot {
  VariableId variable;
  uint32_t first_scalar = 0;
  ir::Shape shape;
  bool needs_initial = false;
  ValueId initial;
};

// The components of a slot that a load or a store touches.
struct Access {
  SlotId slot;  // Nothing if it is out of bounds or unreachable.
  uint8_t first_component = 0;
  uint16_t mask = 0;
  DefinitionId definition;  // The one that a load reads or a store makes.
};

class SsaBuilder {
 public:
  SsaBuilder(Shader& shader, FunctionId function, const Places& places,
             const IdVector<ValueId, bool>& chosen)
      : function_(function),
        rewriter_(shader, function),
        old_(rewriter_.old()),
        chosen_(chosen),
        cfg_(old_),
        accesses_(old_.body.size()),
        is_index_(old_.body.size()),
        reaching_(cfg_, FindAccesses(places)),
        needed_(reaching_.definitions().size()),
        values_(reaching_.definitions().size()),
        phis_(cfg_.blocks().size()) {}

  void Run() {
    FindNeededDefinitions();
    for (Slot& slot : slots_) {
      if (!slot.needs_initial) continue;
      const ir::Initializer& initializer = rewriter_.shader().variables[slot.variable].initializer;
      slot.initial =
          AsPlainValue(InitialValue(rewriter_, initializer, slot.first_scalar, slot.shape));
    }
    for (const ValueId id : old_.body.ids()) Rewrite(id);
    ConnectPhis();
    FinishSweep(rewriter_, function_);
  }

 private:
  // Returns the stores.
  IdVector<DefinitionId, Definition> FindAccesses(const Places& places) {
    const Shader& shader = rewriter_.shader();
    IdVector<DefinitionId, Definition> stores;
    std::unordered_map<uint64_t, SlotId> slot_at;
    for (const ValueId id : old_.body.ids()) {
      if (old_[id].op == Op::kDerefArray) is_index_[old_.OperandValue(id, 1)] = true;
      if (!chosen_[id]) continue;
      const ValueId deref = old_.OperandValue(id, 0);
      if (places[deref].out_of_bounds || !cfg_[cfg_.BlockOf(id)].reachable) continue;
      const ValueId leaf = WithoutComponent(shader, old_, deref);
      const Place& place = places[leaf];
      SlotId& slot = slot_at[uint64_t{place.variable.index()} << 32 | place.first_scalar];
      if (!slot) {
        slot = slots_.Add({.variable = place.variable,
                           .first_scalar = place.first_scalar,
                           .shape = shader.types[old_[leaf].type].shape()});
      }
      Access& access = accesses_[id];
      access.slot = slot;
      access.first_component = places[deref].first_scalar - place.first_scalar;
      if (old_[id].op != Op::kStore) continue;
      access.mask = old_[id].write_mask << access.first_component;
      access.definition = stores.Add({slot, cfg_.BlockOf(id), id});
    }
    return stores;
  }

  bool WritesAll(const Access& store) const {
    return store.mask == ir::LowBits(slots_[store.slot].shape.components);
  }

  void FindNeededDefinitions() {
    std::vector<DefinitionId> pending;
    const auto need = [&](SlotId slot, ValueId position) {
      const DefinitionId id = reaching_.Before(slot, position);
      if (!id) {
        slots_[slot].needs_initial = true;
      } else if (!needed_[id]) {
        needed_[id] = true;
        pending.push_back(id);
      }
      return id;
    };
    for (const ValueId id : old_.body.ids()) {
      Access& access = accesses_[id];
      if (access.slot && old_[id].op == Op::kLoad) access.definition = need(access.slot, id);
    }
    for (size_t next = 0; next != pending.size();) {
      const DefinitionId id = pending[next++];
      const auto& [slot, block, store] = reaching_.definitions()[id];
      if (store) {
        if (!WritesAll(accesses_[store])) need(slot, store);
        continue;
      }
      phis_[block].push_back(id);
      for (const ir::Edge& edge : cfg_.Predecessors(block)) {
        if (cfg_[edge.from].reachable) need(slot, edge.name);
      }
    }
  }

  ValueId ValueOf(SlotId slot, DefinitionId id) const {
    return id ? values_[id] : slots_[slot].initial;
  }

  void Rewrite(ValueId id) {
    if (!chosen_[id]) {
      KeepInSweep(rewriter_, id);
    } else if (old_[id].op == Op::kLoad) {
      rewriter_.Replace(id, Load(id));
    } else {
      Store(id);
    }
    if (!IsMarker(old_[id].op)) return;
    for (const DefinitionId phi : phis_[cfg_.BlockOf(id).next()]) {
      values_[phi] = rewriter_.Phi(slots_[reaching_.definitions()[phi].slot].shape);
    }
  }

  // A constant that becomes an index, like a pointer that was stored, passes through a move. So no
  // further part qualifies by this pass's own work, and one sweep is all that it takes.
  ValueId Load(ValueId id) {
    const Access& access = accesses_[id];
    if (!access.slot) return rewriter_.Undef(old_[id].shape);
    const ValueId value = ValueOf(access.slot, access.definition);
    const bool is_part = old_[id].shape != slots_[access.slot].shape;
    const bool stays_dynamic = is_index_[id] && rewriter_[value].op == Op::kConst;
    return is_part || stays_dynamic ? rewriter_.Extract(value, access.first_component) : value;
  }

  ValueId AsPlainValue(ValueId value) {
    return IsDeref(rewriter_[value].op) ? rewriter_.Alu(Op::kMov, {value}) : value;
  }

  void Store(ValueId id) {
    ValueId value = AsPlainValue(rewriter_.Map(old_.OperandValue(id, 1)));
    const Access& access = accesses_[id];
    if (!access.slot || !needed_[access.definition]) return;
    if (!WritesAll(access)) {
      const ValueId before = ValueOf(access.slot, reaching_.Before(access.slot, id));
      const unsigned width = slots_[access.slot].shape.components;
      std::array<ir::Operand, ir::kMaxComponents> components;
      for (unsigned i = 0; i < width; ++i) {
        components[i] = (access.mask >> i & 1) != 0
                            ? ir::Component(value, i - access.first_component)
                            : ir::Component(before, i);
      }
      value = rewriter_.Vec(std::span(components).first(width));
    }
    values_[access.definition] = value;
  }

  // An unreachable edge is left out, and gets an undef when the rewrite is finished.
  void ConnectPhis() {
    std::vector<ir::PhiSource> sources;
    for (const BlockId block : phis_.ids()) {
      for (const DefinitionId phi : phis_[block]) {
        const SlotId slot = reaching_.definitions()[phi].slot;
        sources.clear();
        for (const ir::Edge& edge : cfg_.Predecessors(block)) {
          if (!cfg_[edge.from].reachable) continue;
          sources.push_back(
              {rewriter_.Map(edge.name), ValueOf(slot, reaching_.Before(slot, edge.name))});
        }
        rewriter_.SetPhiSources(values_[phi], sources);
      }
    }
  }

  FunctionId function_;
  Rewriter rewriter_;
  const Function& old_;
  const IdVector<ValueId, bool>& chosen_;
  const ir::Cfg cfg_;
  IdVector<SlotId, Slot> slots_;
  IdVector<ValueId, Access> accesses_;
  IdVector<ValueId, bool> is_index_;
  const ReachingDefinitions reaching_;
  IdVector<DefinitionId, bool> needed_;
  IdVector<DefinitionId, ValueId> values_;
  IdVector<BlockId, std::vector<DefinitionId>> phis_;  // The needed ones.
};

void LowerChosenCopies(Shader& shader, FunctionId function, const Places& places,
                       const IdVector<ValueId, bool>& chosen) {
  Rewriter rewriter(shader, function);
  Sweep(rewriter, function, [&](ValueId id) {
    if (!chosen[id] || rewriter.old()[id].op != Op::kCopy) return false;
    LowerCopy(rewriter, places, id);
    return true;
  });
}

}  // namespace

bool CanLowerVarsToSsa(const Shader& shader) {
  const Usage usage(shader);
  for (const FunctionId id : shader.functions.ids()) {
    if (AnyOf(ChooseAccesses(shader, shader.functions[id], usage.places(id), usage))) return true;
  }
  return false;
}

bool LowerVarsToSsa(Shader& shader) {
  const Usage usage(shader);
  bool progress = false;
  for (const FunctionId id : shader.functions.ids()) {
    const Function& function = shader.functions[id];
    const IdVector<ValueId, bool> chosen =
        ChooseAccesses(shader, function, usage.places(id), usage);
    if (!AnyOf(chosen)) continue;
    LowerChosenCopies(shader, id, usage.places(id), chosen);
    const Places places = FindPlaces(shader, function);
    SsaBuilder(shader, id, places, ChooseAccesses(shader, function, places, usage)).Run();
    progress = true;
  }
  return progress;
}

}  // namespace passdiff::passes::builtin
