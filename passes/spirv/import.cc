#include "passes/spirv/import.h"

#include <fmt/core.h>

#include <array>
#include <spirv/unified1/spirv.hpp>

#include "ir/edit.h"
#include "passes/mesa/read_spirv.h"
#include "passes/spirv/export/export.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Op;

constexpr size_t kHeaderWords = 5;

std::optional<ir::Stage> StageOf(uint32_t model) {
  if (model == spv::ExecutionModelGLCompute) return ir::Stage::kCompute;
  if (model == spv::ExecutionModelVertex) return ir::Stage::kVertex;
  if (model == spv::ExecutionModelFragment) return ir::Stage::kFragment;
  return std::nullopt;
}

std::string ModelName(uint32_t model) {
  constexpr std::array kNames = {"Vertex",
                                 "TessellationControl",
                                 "TessellationEvaluation",
                                 "Geometry",
                                 "Fragment",
                                 "GLCompute",
                                 "Kernel"};
  return model < kNames.size() ? kNames[model] : fmt::format("{}", model);
}

// The loose uniform that a cast of a descriptor stands for, if any.
ir::VariableId LooseUniformAt(const ir::Shader& shader, const ir::Function& function,
                              ir::ValueId cast) {
  const ir::ValueId descriptor = function.OperandValue(cast, 0);
  if (function[descriptor].op != Op::kLoadDescriptor) return {};
  const ir::Instruction& resource = function[function.OperandValue(descriptor, 0)];
  if (resource.op != Op::kResourceIndex || resource.base != kLooseUniformSet) return {};
  for (const ir::VariableId id : shader.variables.ids()) {
    const ir::Decorations& decorations = shader.variables[id].decorations;
    if (decorations.mode == ir::Mode::kUniform &&
        static_cast<uint32_t>(decorations.location) == resource.index) {
      return id;
    }
  }
  return {};
}

// Undoes the export's move of loose uniforms into buffers.
void RestoreLooseUniforms(ir::Shader& shader) {
  bool found = false;
  for (ir::Variable& variable : shader.variables) {
    ir::Decorations& decorations = variable.decorations;
    if (decorations.set != kLooseUniformSet) continue;
    decorations = {.mode = ir::Mode::kUniform,
                   .location = static_cast<int32_t>(decorations.binding)};
    found = true;
  }
  if (!found) return;
  for (const ir::FunctionId owner : shader.functions.ids()) {
    ir::Function& function = shader.functions[owner];
    for (const ir::ValueId id : function.body.ids()) {
      ir::Instruction& deref = function[id];
      if (!IsDeref(deref.op) || deref.modes != ir::Mode::kUniformBuffer) continue;
      if (deref.op == Op::kDerefCast) {
        const ir::VariableId variable = LooseUniformAt(shader, function, id);
        if (!variable) continue;
        deref = {.op = Op::kDerefVar, .type = deref.type, .index = variable.index()};
      } else if (function[function.OperandValue(id, 0)].modes != ir::Mode::kUniform) {
        continue;
      }
      deref.modes = ir::Mode::kUniform;
      deref.shape = ir::MakeShape(shader.pointer_bits());
    }
    ir::RemoveDeadCode(shader, owner);
  }
}

}  // namespace

std::vector<EntryPoint> EntryPointsOf(const Words& module) {
  std::vector<EntryPoint> entry_points;
  for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> spv::WordCountShift) {
    if ((module[at] & spv::OpCodeMask) != spv::OpEntryPoint) continue;
    entry_points.push_back({.name = reinterpret_cast<const char*>(&module[at + 3]),
                            .stage = StageOf(module[at + 1]),
                            .model = ModelName(module[at + 1])});
  }
  return entry_points;
}

Status Import(const ir::SpirvForm& form, ir::Stage stage, bool verbose, ir::Shader& shader) {
  Status status =
      mesa::ReadSpirv(form.module, stage, form.entry_point, form.specializations, verbose, shader);
  if (!status) RestoreLooseUniforms(shader);
  return status;
}

}  // namespace passdiff::passes::spirv
