// Reductions of the pipeline and its arguments.
#include "passes/pipeline.h"

#include "fuzz/reduce/reductions.h"

namespace passdiff::fuzz {
namespace {

std::vector<uint32_t> SimplerValues(const passes::Parameter& parameter, uint32_t value) {
  if (value == parameter.samples.front()) return {};
  std::vector<uint32_t> values = parameter.samples;
  if (parameter.kind == passes::Parameter::Kind::kModes) {
    const ir::Modes modes = ir::Modes::FromBits(value);
    for (const ir::Mode mode : modes) values.push_back((modes - mode).bits());
  } else if (parameter.kind == passes::Parameter::Kind::kNumber) {
    values.push_back(value / 2);
  }
  return values;
}

}  // namespace

// Takes the shader as the guilty pass got it. That loses the failure if it needs what the compiler
// keeps between passes, such as stale metadata.
void StartAtGuiltyPass(Draft& draft) {
  const Report& report = draft.report();
  if (draft.best().pipeline.size() == 1 || !report.before || !draft.Take()) return;
  draft.edited_shader() = *report.before;
  draft.edited().pipeline = {report.steps.back()};
}

void DropPasses(Draft& draft) {
  const ir::Pipeline& pipeline = draft.best().pipeline;
  ir::Pipeline kept;
  for (size_t i = 0; i < pipeline.size(); ++i) {
    if (pipeline.size() == 1 || !draft.Take()) kept.push_back(pipeline[i]);
  }
  if (kept.empty()) kept.push_back(pipeline.back());
  if (kept.size() < pipeline.size()) draft.edited().pipeline = kept;
}

void SimplifyArguments(Draft& draft) {
  std::vector<passes::OpenStep> steps;
  passes::Bind(draft.best().pipeline, steps);
  for (size_t position = 0; position < steps.size(); ++position) {
    passes::Step step = steps[position].step;
    for (size_t i = 0; i < step.pass->parameters.size(); ++i) {
      for (const uint32_t value : SimplerValues(step.pass->parameters[i], step.arguments[i])) {
        if (!draft.Take()) continue;
        step.arguments[i] = value;
        draft.edited().pipeline[position] = passes::Unbind(step);
      }
    }
  }
}

void UsePlainSpirv(Draft& draft) {
  if (draft.best().spirv.idioms != 0 && draft.Take()) draft.edited().spirv.idioms = 0;
}

}  // namespace passdiff::fuzz
