#include "fuzz/generate/generator.h"

#include <vector>

#include "fuzz/generate/calls.h"
#include "fuzz/generate/pipelines.h"
#include "fuzz/generate/scene.h"
#include "fuzz/generate/statements.h"
#include "fuzz/generate/types.h"
#include "fuzz/generate/variables.h"

namespace passdiff::fuzz {
namespace {

using generate::Scene;

void WritePipeline(std::span<const passes::Step> steps, ir::Pipeline& pipeline) {
  pipeline.clear();
  for (const passes::Step& step : steps) pipeline.push_back(passes::Unbind(step));
}

void WriteShader(Scene& scene, ir::Case& test_case) {
  scene.shader = &test_case.shader;
  scene.inputs = &test_case.inputs;
  scene.roots = {};
  scene.defined = {};
  scene.serials = 0;
  scene.recent_count = 0;
  scene.callees.clear();
  scene.finished_size = 0;
  scene.inlined_size = 0;
  ir::MakeUpInputs(scene.random.Bits(), test_case.inputs);
  generate::DeclareFunctions(scene);
  test_case.shader.stage = scene.plan.stage;
  generate::DeclareInterface(scene);
  generate::FillPalette(scene);
  generate::WeighStatements(scene);
  generate::WriteEntryPoint(scene);
}

// The features behind the first pass's broken preconditions that no lowering can mend.
passes::Features Obstacles(std::span<const passes::Step> steps, const ir::Shader& shader) {
  passes::Features obstacles;
  for (const passes::Precondition& precondition : steps.front().pass->preconditions) {
    if (precondition.established_by.empty() &&
        !precondition.holds(shader, steps.front().arguments)) {
      obstacles |= precondition.broken_by;
    }
  }
  return obstacles;
}

}  // namespace

struct Generator::State {
  Scene scene;
  std::vector<passes::Step> steps;
};

Generator::Generator() : state_(std::make_unique<State>()) {}
Generator::~Generator() = default;

void Generator::Generate(uint64_t seed, const passes::Target& target, uint32_t size,
                         ir::Case& test_case) {
  auto& [scene, steps] = *state_;
  scene.random = Random(seed);
  generate::ChooseSteps(scene.random, target, steps);
  WritePipeline(steps, test_case.pipeline);
  test_case.notes.clear();
  test_case.spirv = {};
  if (target.compiler->has_idioms()) test_case.spirv.idioms = scene.random.Between(1, UINT16_MAX);
  // A feature that can break a precondition does not always, and those cases are worth having.
  passes::Features banned;
  while (true) {
    scene.plan = generate::MakePlan(scene.random, steps, size, banned);
    WriteShader(scene, test_case);
    const passes::Features obstacles = Obstacles(steps, test_case.shader);
    if (banned.HasAll(obstacles)) return;
    banned |= obstacles;
  }
}

void ChoosePipeline(Random& random, const passes::Target& target, ir::Pipeline& pipeline) {
  std::vector<passes::Step> steps;
  generate::ChooseSteps(random, target, steps);
  WritePipeline(steps, pipeline);
}

}  // namespace passdiff::fuzz
