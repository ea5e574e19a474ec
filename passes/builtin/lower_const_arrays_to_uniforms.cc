// Turns each constant local array into a hidden, read-only uniform with an initializer.
//
//   local u32[2] t                          uniform u32[2] t = {5, 7}, hidden and read-only
//   store t[0], 5                 =>
//   store t[1], 7
//   x = load t[i]                           x = load t[i]
//
// The uniforms that exist count against the budget. An array that does not fit stays, and so does
// one with 8- or 16-bit scalars.
#include <vector>

#include "passes/builtin/analysis/constant_tables.h"
#include "passes/builtin/edit/components.h"
#include "passes/builtin/edit/copies.h"
#include "passes/builtin/edit/rewrite.h"
#include "passes/builtin/passes.h"
#include "passes/uniforms.h"

namespace passdiff::passes::builtin {
namespace {

std::vector<ConstantTable> ChooseTables(const Shader& shader, const Usage& usage,
                                        uint32_t max_components) {
  const ComponentCounter counter(shader.types);
  uint64_t used = counter.InUse(shader);
  std::vector<ConstantTable> chosen;
  for (ConstantTable& table : FindConstantTables(shader, usage)) {
    const TypeId type = shader.variables[table.variable].type;
    const auto [components, has_narrow_scalars] = counter.Of(type);
    if (!shader.types[type].is_array() || has_narrow_scalars) continue;
    if (usage[table.variable].has_component_deref && usage[table.variable].has_huge_copy) continue;
    if (used + components > max_components) continue;
    used += components;
    chosen.push_back(std::move(table));
  }
  return chosen;
}

void MakeUniform(Shader& shader, const Usage& usage, const ConstantTable& table) {
  Variable& variable = shader.variables[table.variable];
  variable.initializer = {.kind = ir::Initializer::Kind::kConstant,
                          .scalars = ContentsOf(shader, usage, table)};
  variable.function = {};
  variable.members.clear();
  variable.decorations = {.mode = Mode::kUniform,
                          .qualifiers = {ir::Qualifier::kHidden, ir::Qualifier::kReadOnly}};
}

// A uniform's vectors cannot be indexed, so all of the vector is loaded.
ValueId LoadComponent(Builder& builder, ValueId deref) {
  return ExtractComponent(builder, builder.Load(builder.function().OperandValue(deref, 0)), deref);
}

bool Redirect(Rewriter& rewriter, const Places& places, const IdVector<VariableId, bool>& promoted,
              ValueId id) {
  const Function& old = rewriter.old();
  const Op op = old[id].op;
  const bool is_access = op == Op::kLoad || op == Op::kStore || op == Op::kCopy;
  const ValueId deref = is_access ? old.OperandValue(id, op == Op::kCopy ? 1 : 0) : id;
  if (!places[deref].variable || !promoted[places[deref].variable]) return false;

  if (!is_access) {
    rewriter[rewriter.Keep(id)].modes = Mode::kUniform;
  } else if (op != Op::kStore && WithoutComponent(rewriter.shader(), old, deref) == deref) {
    rewriter.Keep(id);
  } else if (op == Op::kLoad) {
    rewriter.Replace(id, LoadComponent(rewriter, rewriter.Map(deref)));
  } else if (op == Op::kCopy) {
    UnrollCopy(rewriter, places, id, [&](ValueId destination, ValueId source) {
      rewriter.Store(destination, LoadComponent(rewriter, source), UINT16_MAX, old[id].access);
    });
  }
  return true;
}

}  // namespace

bool CanLowerConstArraysToUniforms(const Shader& shader, uint32_t max_components) {
  return !ChooseTables(shader, Usage(shader), max_components).empty();
}

bool LowerConstArraysToUniforms(Shader& shader, uint32_t max_components) {
  const Usage usage(shader);
  const std::vector<ConstantTable> tables = ChooseTables(shader, usage, max_components);
  if (tables.empty()) return false;

  IdVector<VariableId, bool> promoted(shader.variables.size());
  for (const ConstantTable& table : tables) {
    MakeUniform(shader, usage, table);
    promoted[table.variable] = true;
  }
  for (const FunctionId function : shader.functions.ids()) {
    Rewriter rewriter(shader, function);
    Sweep(rewriter, function,
          [&](ValueId id) { return Redirect(rewriter, usage.places(function), promoted, id); });
  }
  return true;
}

}  // namespace passdiff::passes::builtin
