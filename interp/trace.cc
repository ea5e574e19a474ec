#include "interp/trace.h"

#include <utility>

#include "interp/machine.h"
#include "interp/tracer.h"

namespace passdiff::interp {
namespace {

void RunAlone(Machine& machine, Group& group, const ir::Inputs& inputs, uint32_t input) {
  group.feed.Reset(std::span(inputs.vectors).subspan(input, 1));
  machine.RunReference(group, inputs.aliases);
}

}  // namespace

Trace TraceReference(const ir::Shader& shader, const ir::Inputs& inputs, uint32_t input,
                     const Options& options) {
  Tracer tracer;
  Machine machine;
  Group group;
  machine.Load(shader, options, &tracer);
  RunAlone(machine, group, inputs, input);
  return std::move(tracer).Finish(group.reference.outcomes[0]);
}

Trace TraceConcrete(const ir::Shader& before, const ir::Shader& after, const ir::Inputs& inputs,
                    uint32_t input, const Options& options) {
  Machine machine;
  Group group;
  machine.Load(before, options);
  RunAlone(machine, group, inputs, input);

  Tracer tracer;
  Record record;
  machine.Load(after, options, &tracer);
  machine.RunConcrete(group, record);
  const Record& deciding = group.reference.conclusive != 0 ? record : group.reference;
  return std::move(tracer).Finish(deciding.outcomes[0]);
}

}  // namespace passdiff::interp
