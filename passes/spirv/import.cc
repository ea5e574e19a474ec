#include "passes/spirv/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp>

#include "ir/edit.h"
#include "ir/rewriter.h"
#include "passes/mesa/read_spirv.h"
#include "passes/spirv/export/export.h"

namespace passdiff::passes::spirv {
namespace {

using ir::Op;

uint32_t OpcodeAt(const Words& module, size_t at) { return module[at] & spv::OpCodeMask; }
uint32_t LengthAt(const Words& module, size_t at) { return module[at] >> spv::WordCountShift; }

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

// spirv_to_nir adds edges, and then merges a descriptor with undefs where it no longer dominates.
ir::ValueId DescriptorBehind(const ir::Function& function, ir::ValueId value) {
  if (function[value].op == Op::kLoadDescriptor) return value;
  std::vector<ir::ValueId> seen = {value};
  for (size_t next = 0; next < seen.size(); ++next) {
    const ir::ValueId id = seen[next];
    if (function[id].op == Op::kLoadDescriptor) return id;
    if (function[id].op != Op::kPhi) continue;
    for (unsigned i = 1; i < function[id].operand_count; i += 2) {
      const ir::ValueId source = function.OperandValue(id, i);
      if (std::ranges::find(seen, source) == seen.end()) seen.push_back(source);
    }
  }
  return {};
}

// The loose uniform that a cast of a descriptor stands for, if any.
ir::VariableId LooseUniformAt(const ir::Shader& shader, const ir::Function& function,
                              ir::ValueId cast) {
  const ir::ValueId descriptor = DescriptorBehind(function, function.OperandValue(cast, 0));
  if (!descriptor) return {};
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

bool IsUniformComponent(const ir::Shader& shader, const ir::Function& function, ir::ValueId id) {
  return function[id].op == Op::kDerefArray && function[id].modes == ir::Mode::kUniform &&
         shader.types[function[function.OperandValue(id, 0)].type].is_leaf();
}

// A buffer's vector can be indexed and a loose uniform's cannot, so it is loaded whole.
void LoadWholeVectors(ir::Shader& shader, ir::FunctionId owner) {
  ir::Rewriter rewriter(shader, owner);
  const ir::Function& old = rewriter.old();
  for (const ir::ValueId id : old.body.ids()) {
    if (old[id].op != Op::kLoad || !IsUniformComponent(shader, old, old.OperandValue(id, 0))) {
      rewriter.Keep(id);
      continue;
    }
    const ir::ValueId deref = old.OperandValue(id, 0);
    const ir::ValueId vector = rewriter.Load(rewriter.Map(old.OperandValue(deref, 0)));
    const ir::ValueId index = rewriter.Map(old.OperandValue(deref, 1));
    ir::ValueId value = rewriter.Undef(old[id].shape);
    for (unsigned i = 0; i < rewriter[vector].shape.components; ++i) {
      const ir::ValueId is_it =
          rewriter.Alu(Op::kIEq, {index, rewriter.Const(rewriter[index].shape.bits, i)});
      value = rewriter.Alu(Op::kBcsel, old[id].shape, {is_it, ir::Component(vector, i), value});
    }
    rewriter.Replace(id, value);
  }
  rewriter.Finish();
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
    bool indexes_vectors = false;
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
      indexes_vectors = indexes_vectors || IsUniformComponent(shader, function, id);
    }
    if (indexes_vectors) LoadWholeVectors(shader, owner);
    ir::RemoveDeadCode(shader, owner);
  }
}

// Before SPIR-V 1.4, spirv_to_nir drops a shared variable that is only written, though other
// invocations may read it. From 1.4 on it keeps what the entry point lists, so this gives such a
// module with every global listed. Nothing if the module can stay as it is.
std::optional<Words> ListingEveryGlobal(const Words& module) {
  constexpr uint32_t kVersion14 = 0x00010400;
  if (module[1] >= kVersion14) return std::nullopt;
  Words globals;
  bool has_shared = false;
  size_t at = kHeaderWords;
  for (; at < module.size() && OpcodeAt(module, at) != spv::OpFunction;
       at += LengthAt(module, at)) {
    if (OpcodeAt(module, at) != spv::OpVariable) continue;
    const uint32_t storage = module[at + 3];
    if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput) continue;
    globals.push_back(module[at + 2]);
    has_shared |= storage == spv::StorageClassWorkgroup;
  }
  if (!has_shared) return std::nullopt;

  Words listing(module.data(), module.data() + kHeaderWords);
  listing[1] = kVersion14;
  for (at = kHeaderWords; at < module.size(); at += LengthAt(module, at)) {
    const size_t start = listing.size();
    listing.insert(listing.end(), &module[at], &module[at] + LengthAt(module, at));
    if (OpcodeAt(module, at) != spv::OpEntryPoint) continue;
    if (LengthAt(module, at) + globals.size() > UINT16_MAX) return std::nullopt;
    listing.insert(listing.end(), globals.begin(), globals.end());
    listing[start] += globals.size() << spv::WordCountShift;
  }
  return listing;
}

// spirv_to_nir wraps a construct that is left early in a loop of its own. A `continue` inside sets
// a flag, which the real loop has cleared, and breaks. From two such loops deep it leaves only one.
bool HasMisreadContinue(const ir::Shader& shader) {
  constexpr int kNotCleared = -1;
  ir::IdVector<ir::VariableId, int> cleared_at(shader.variables.size(), kNotCleared);
  for (const ir::Function& function : shader.functions) {
    int depth = 0;
    for (const ir::ValueId id : function.body.ids()) {
      if (function[id].op == Op::kLoop) ++depth;
      if (function[id].op == Op::kEndLoop) --depth;
      if (function[id].op != Op::kStore) continue;
      const ir::Instruction& deref = function[function.OperandValue(id, 0)];
      if (deref.op != Op::kDerefVar) continue;
      if (shader.variables[deref.variable()].name != "loop_continue") continue;
      int& loop_depth = cleared_at[deref.variable()];
      if (loop_depth == kNotCleared) loop_depth = depth;
      if (depth >= loop_depth + 2) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<EntryPoint> EntryPointsOf(const Words& module) {
  std::vector<EntryPoint> entry_points;
  for (size_t at = kHeaderWords; at < module.size(); at += LengthAt(module, at)) {
    if (OpcodeAt(module, at) != spv::OpEntryPoint) continue;
    entry_points.push_back({.name = reinterpret_cast<const char*>(&module[at + 3]),
                            .stage = StageOf(module[at + 1]),
                            .model = ModelName(module[at + 1])});
  }
  return entry_points;
}

std::vector<uint32_t> SpecializationIdsOf(const Words& module) {
  std::vector<uint32_t> ids;
  for (size_t at = kHeaderWords; at < module.size(); at += LengthAt(module, at)) {
    if (OpcodeAt(module, at) == spv::OpDecorate && module[at + 2] == spv::DecorationSpecId) {
      ids.push_back(module[at + 3]);
    }
  }
  return ids;
}

Status Import(const ir::SpirvForm& form, ir::Stage stage, bool verbose, ir::Shader& shader) {
  const std::optional<Words> listing = ListingEveryGlobal(form.module);
  Status status = mesa::ReadSpirv(listing ? *listing : form.module, stage, form.entry_point,
                                  form.specializations, verbose, shader);
  if (status) return status;
  if (HasMisreadContinue(shader)) {
    return Problem{.kind = Problem::Kind::kFrontEnd,
                   .site = "spirv_to_nir misreads a continue from within two switches"};
  }
  RestoreLooseUniforms(shader);
  return std::nullopt;
}

}  // namespace passdiff::passes::spirv
