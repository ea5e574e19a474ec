#include "passes/spirv/export/export.h"

#include <algorithm>

#include "passes/spirv/export/function_exporter.h"

namespace passdiff::passes::spirv {
namespace {

constexpr uint32_t kVersion13 = 0x00010300;
constexpr uint32_t kVersion14 = 0x00010400;

bool HasSharedBlocks(const ir::Shader& shader) {
  return std::ranges::any_of(shader.variables, [](const ir::Variable& variable) {
    return variable.decorations.qualifiers.Has(ir::Qualifier::kAliased);
  });
}

bool WritesDepth(const ir::Shader& shader) {
  return std::ranges::any_of(shader.variables, [](const ir::Variable& variable) {
    return variable.decorations.builtin == ir::Builtin::kFragDepth;
  });
}

void AddEntryPoint(const ir::Shader& shader, Id function, const std::vector<Id>& interface,
                   Code& code) {
  const auto add = [&](spv::ExecutionModel model) {
    code.AddWithString(spv::OpEntryPoint, {model, function}, kExportedEntryPoint, interface);
  };
  if (shader.stage == ir::Stage::kCompute) {
    add(spv::ExecutionModelGLCompute);
    code.Add(spv::OpExecutionMode, {function, spv::ExecutionModeLocalSize, 1, 1, 1});
  } else if (shader.stage == ir::Stage::kVertex) {
    add(spv::ExecutionModelVertex);
  } else {
    add(spv::ExecutionModelFragment);
    code.Add(spv::OpExecutionMode, {function, spv::ExecutionModeOriginUpperLeft});
    if (WritesDepth(shader)) {
      code.Add(spv::OpExecutionMode, {function, spv::ExecutionModeDepthReplacing});
    }
  }
}

}  // namespace

ExportContext::ExportContext(const ir::Shader& shader, uint32_t seed)
    : shader(shader),
      idioms(seed),
      version14(idioms.OneIn(2, Idiom::kVersion14) || HasSharedBlocks(shader)),
      declare(shader, idioms, module),
      globals(shader.variables.size()),
      locals(shader.functions.size()) {}

std::vector<uint32_t> Export(const ir::Shader& shader, uint32_t idioms) {
  if (shader.stage == ir::Stage::kKernel) throw Inexpressible("a kernel");
  ExportContext context(shader, idioms);
  context.module.Require(spv::CapabilityShader);

  std::vector<Id> interface;
  for (const ir::VariableId id : shader.variables.ids()) {
    const ir::Variable& variable = shader.variables[id];
    if (variable.function) {
      context.locals[variable.function].push_back(id);
      continue;
    }
    context.globals[id] = context.declare.DeclareGlobal(id);
    if (context.version14 || ir::kInterfaceModes.Has(variable.mode())) {
      interface.push_back(context.globals[id].id);
    }
  }
  const Id entry = FunctionExporter(context, shader.entry).Export({});
  AddEntryPoint(shader, entry, interface, context.module.entry());
  if (context.idioms.OneIn(2, Idiom::kNoNames)) context.module.DropNames();
  return context.module.Finish(context.version14 ? kVersion14 : kVersion13);
}

}  // namespace passdiff::passes::spirv
