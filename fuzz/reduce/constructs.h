// What the reductions of ifs and loops share.
#pragma once

#include "fuzz/reduce/draft.h"
#include "ir/cfg.h"

namespace passdiff::fuzz {

struct ConstructPlace : ir::Construct {
  ir::FunctionId function_id;
  const ir::Function& function;
  const ir::Cfg& cfg;

  bool is_loop() const { return function[open].op == ir::Op::kLoop; }
  ir::IdRange<ir::ValueId> inside() const { return {open.next(), close}; }

  // The phis that follow a marker.
  ir::IdRange<ir::ValueId> PhisAfter(ir::ValueId marker) const {
    ir::ValueId end = marker.next();
    while (function.body.contains(end) && function[end].op == ir::Op::kPhi) end = end.next();
    return {marker.next(), end};
  }
  // The phi's value for the last of its edges that lies from `first` to `last`, both included.
  ir::ValueId SourceOf(ir::ValueId phi, ir::ValueId first, ir::ValueId last) const {
    ir::ValueId source;
    for (unsigned i = 0; i < function[phi].operand_count; i += 2) {
      const ir::ValueId edge = function.OperandValue(phi, i);
      if (first <= edge && edge <= last) source = function.OperandValue(phi, i + 1);
    }
    return source;
  }
};

template <typename Visit>
void ForEachConstruct(const ir::Shader& shader, const Visit& visit) {
  ir::Cfg cfg;
  for (const ir::FunctionId function_id : shader.functions.ids()) {
    const ir::Function& function = shader.functions[function_id];
    cfg.Build(function);
    for (const ir::ValueId id : function.body.ids()) {
      if (function[id].op != ir::Op::kIf && function[id].op != ir::Op::kLoop) continue;
      visit(ConstructPlace{cfg.ConstructOf(id), function_id, function, cfg});
    }
  }
}

}  // namespace passdiff::fuzz
