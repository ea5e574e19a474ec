#include "passes/builtin/analysis/call_graph.h"

#include <algorithm>

namespace passdiff::passes::builtin {
namespace {

void Visit(const Shader& shader, FunctionId id, IdVector<FunctionId, bool>& seen,
           std::vector<FunctionId>& order) {
  seen[id] = true;
  for (const Instruction& in : shader.functions[id].body) {
    if (in.op == Op::kCall && !seen[in.callee()]) Visit(shader, in.callee(), seen, order);
  }
  order.push_back(id);
}

}  // namespace

std::vector<FunctionId> CalleesFirst(const Shader& shader) {
  IdVector<FunctionId, bool> seen(shader.functions.size());
  std::vector<FunctionId> order;
  Visit(shader, shader.entry, seen, order);
  return order;
}

IdVector<FunctionId, bool> FindRepeatedFunctions(const Shader& shader) {
  IdVector<FunctionId, bool> called(shader.functions.size());
  IdVector<FunctionId, bool> repeated(shader.functions.size());
  std::vector<FunctionId> callers = CalleesFirst(shader);
  std::reverse(callers.begin(), callers.end());
  for (const FunctionId caller : callers) {
    unsigned open_loops = 0;
    for (const Instruction& in : shader.functions[caller].body) {
      if (in.op == Op::kLoop) ++open_loops;
      if (in.op == Op::kEndLoop) --open_loops;
      if (in.op != Op::kCall) continue;
      if (called[in.callee()] || repeated[caller] || open_loops != 0) repeated[in.callee()] = true;
      called[in.callee()] = true;
    }
  }
  return repeated;
}

}  // namespace passdiff::passes::builtin
