// Reductions that drop what nothing uses. Once a kind of it is all gone, the sweep keeps it so.
#include "fuzz/reduce/reductions.h"
#include "fuzz/reduce/sweep.h"

namespace passdiff::fuzz {

void DropAllUnused(Draft& draft) {
  if (draft.Take()) Sweep(draft.edited_shader(), {});
}

void DropUncalledFunctions(Draft& draft) {
  ir::IdVector<ir::FunctionId, bool> erase = FindUncalledFunctions(draft.shader());
  bool any = false;
  for (const ir::FunctionId id : erase.ids()) {
    erase[id] = erase[id] && draft.Take();
    any = any || erase[id];
  }
  if (!any) return;
  ForEachInstruction(draft.shader(), [&](const Place& place) {
    if (place.in.op == ir::Op::kCall && erase[place.in.callee()])
      draft.patch(place).Remove(place.id);
  });
  draft.Finish();
  EraseFunctions(draft.edited_shader(), erase);
}

void DropUnusedValues(Draft& draft) {
  for (const ir::FunctionId function_id : draft.shader().functions.ids()) {
    const ir::Function& function = draft.shader().functions[function_id];
    const ir::IdVector<ir::ValueId, uint32_t> uses = CountUses(function);
    for (const ir::ValueId id : function.body.ids()) {
      if (uses[id] == 0 && function[id].IsRemovable() && draft.Take()) {
        draft.patch(function_id).Remove(id);
      }
    }
  }
}

void DropUnusedVariables(Draft& draft) {
  const ir::IdVector<ir::VariableId, bool> named = FindNamedVariables(draft.shader());
  ir::IdVector<ir::VariableId, bool> erase(named.size());
  bool any = false;
  for (const ir::VariableId id : named.ids()) {
    erase[id] = !named[id] && draft.Take();
    any = any || erase[id];
  }
  if (any) EraseVariables(draft.edited_shader(), erase);
}

void DropLoweredStorage(Draft& draft) {
  const size_t data_size = draft.shader().constant_data.size();
  for (size_t dropped = data_size; dropped != 0; dropped /= 2) {
    if (draft.Take()) draft.edited_shader().constant_data.resize(data_size - dropped);
  }
  for (uint32_t dropped = draft.shader().scratch_size; dropped != 0; dropped /= 2) {
    if (draft.Take()) draft.edited_shader().scratch_size -= dropped;
  }
}

}  // namespace passdiff::fuzz
