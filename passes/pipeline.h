// Between pipelines as people write them and steps that can run.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/case.h"
#include "passes/compiler.h"

namespace passdiff::passes {

// A step whose parameters may be left open.
struct OpenStep {
  Step step;          // Open parameters hold their defaults.
  uint32_t open = 0;  // A bit for each parameter that was left out.
};

// Replaces `steps`. A driver's pipeline stands for its passes. Throws InputError for an unknown
// pass or parameter, or a value out of range.
void Bind(const ir::Pipeline& pipeline, std::vector<OpenStep>& steps);

// With every parameter written out.
ir::PassCall Unbind(const Step& step);
std::string ValueText(const Parameter& parameter, uint32_t value);

// The pipelines that `check` tries: each sample of each open parameter occurs in one of them.
std::vector<ir::Pipeline> SampleArguments(const ir::Pipeline& pipeline);

// One thing to test.
struct Target {
  std::string name;              // As written, or `mesa:random`.
  Compiler* compiler = nullptr;  // That of the last step.
  std::vector<OpenStep> steps;   // None: random pipelines of the compiler's passes.
  bool named = false;            // The user named it, and not only its compiler.
};

// One target for each argument that is a pipeline. A compiler's name gives one for each of its
// passes and, if `with_pipelines`, its drivers' and random pipelines too. No arguments mean every
// compiler. Throws InputError.
std::vector<Target> ParseTargets(std::span<const std::string> arguments, bool with_pipelines);

}  // namespace passdiff::passes
