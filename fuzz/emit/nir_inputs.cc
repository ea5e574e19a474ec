#include "fuzz/emit/nir_inputs.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "interp/trace.h"

namespace passdiff::fuzz::emit {
namespace {

using ir::Mode;

std::optional<ir::Slot> BufferOf(const ir::Decorations& decorations) {
  if (decorations.mode == Mode::kPushConstant) return {{.space = ir::Space::kPushConstants}};
  if (!ir::Modes{Mode::kBuffer, Mode::kUniformBuffer, Mode::kGlobal}.Has(decorations.mode)) {
    return std::nullopt;
  }
  return {{.set = decorations.set, .index = decorations.binding}};
}

// The place in an initializer of the scalar that holds this byte.
uint32_t ScalarAt(const ir::TypeTable& types, ir::TypeId id, uint32_t offset) {
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::kScalar) return 0;
  uint32_t child = type.is_struct() ? 0 : std::min(offset / type.step, type.length - 1);
  while (type.is_struct() && child + 1 < type.length &&
         types.ChildOffset(id, child + 1) <= offset) {
    ++child;
  }
  return types.ChildScalarIndex(id, child) +
         ScalarAt(types, types.Child(id, child), offset - types.ChildOffset(id, child));
}

// A trace does not say which buffer a descriptor led to, so each of them counts.
std::set<ir::Slot> DescribedBuffers(const ir::Shader& shader) {
  std::set<ir::Slot> slots;
  for (const ir::Function& function : shader.functions) {
    for (const ir::Instruction& in : function.body) {
      if (in.op == ir::Op::kResourceIndex) slots.insert({.set = in.base, .index = in.index});
    }
  }
  return slots;
}

uint32_t WordOf(const ir::Input& input, const ir::Slot& slot, uint32_t word) {
  const auto given = std::ranges::find(input.given, slot, &ir::SlotWords::slot);
  if (given != input.given.end() && word < given->words.size()) return given->words[word];
  return ir::SeededWords(input.seed, slot)[word];
}

}  // namespace

std::string BufferName(const ir::Slot& slot) {
  if (slot.space == ir::Space::kPushConstants) return "\"push_constants\"";
  if (slot.set == 0) return fmt::format("\"buffer {}\"", slot.index);
  return fmt::format("\"buffer {}.{}\"", slot.set, slot.index);
}

void WriteNirInputs(const NirDeclarations& declarations, const ir::Inputs& inputs, uint32_t input,
                    const interp::Options& options, BufferWords words, TestBody& out) {
  const ir::Shader& shader = declarations.shader();
  const std::set<ir::Slot> described = DescribedBuffers(shader);
  std::map<std::pair<ir::VariableId, uint32_t>, uint64_t> scalars;
  const auto add_words = [&](ir::Slot slot, const interp::MemoryAccess& access) {
    const auto alias = std::ranges::find(inputs.aliases, slot, &ir::Alias::alias);
    if (alias != inputs.aliases.end()) slot = alias->target;
    words.insert({{slot, access.offset / 4}, {slot, (access.offset + access.bytes - 1) / 4}});
  };
  for (const interp::MemoryAccess& access :
       interp::TraceReference(shader, inputs, input, options).accesses) {
    // A narrow write leaves part of its word as it came in.
    if (!access.in_bounds || (access.is_write ? access.bytes >= 4 : access.writer.has_value())) {
      continue;
    }
    if (!access.variable) {
      for (const ir::Slot& slot : described) add_words(slot, access);
      continue;
    }
    const ir::Variable& variable = shader.variables[access.variable];
    if (const std::optional<ir::Slot> slot = BufferOf(variable.decorations)) {
      add_words(*slot, access);
    } else if (!access.is_write && !variable.initializer && access.value.defined &&
               !ir::kGenericModes.Has(variable.mode())) {
      scalars.emplace(
          std::pair(access.variable, ScalarAt(shader.types, variable.type, access.offset)),
          access.value.bits);
    }
  }

  out.Line("shader_inputs inputs;");
  for (const ir::Alias& alias : inputs.aliases) {
    out.Line("inputs.aliases[{}] = {};", BufferName(alias.alias), BufferName(alias.target));
  }
  for (const auto& [where, value] : scalars) {
    out.Line("inputs.set({}, {}, {});", declarations.Of(where.first), where.second,
             NumberLiteral(value));
  }
  for (const auto& [slot, word] : words) {
    out.Line("inputs.set({}, {}, {});", BufferName(slot), word,
             NumberLiteral(WordOf(inputs.vectors[input], slot, word)));
  }
}

}  // namespace passdiff::fuzz::emit
