#include "bench/lavapipe/cross_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <spirv/unified1/spirv.hpp>

#include "bench/lavapipe/deviations.h"
#include "fuzz/generate/generator.h"
#include "interp/interpreter.h"
#include "passes/spirv/export/export.h"
#include "passes/spirv/tools.h"

namespace passdiff::bench {
namespace {

using ir::Mode;
using ir::Slot;
using ir::Space;
using passes::spirv::kHeaderWords;

// What the case's slots come to on the device.
struct Interface {
  std::vector<Binding> bindings;
  std::map<Slot, uint32_t> binding_of;  // By the set and binding that the module has.
  std::vector<Slot> slots;              // One for each memory.
  std::vector<uint32_t> sizes;          // In words.
  uint32_t push_constant_words = 0;
  std::vector<std::pair<size_t, uint32_t>> bools;  // The memory and the word of each.
};

Interface InterfaceOf(const ir::Case& test_case) {
  Interface interface;
  for (const ir::Variable& variable : test_case.shader.variables) {
    const ir::Decorations& decorations = variable.decorations;
    const uint32_t words = ir::AlignUp(test_case.shader.types[variable.type].size, 16) / 4;
    if (variable.mode() == Mode::kPushConstant) interface.push_constant_words = words;
    Slot declared = {.set = decorations.set, .index = decorations.binding};
    Slot slot = declared;
    if (variable.mode() == Mode::kUniform && !variable.initializer) {
      slot = {.space = Space::kUniform, .index = static_cast<uint32_t>(decorations.location)};
      declared = {.set = passes::spirv::kLooseUniformSet, .index = slot.index};
    } else if (variable.mode() != Mode::kBuffer && variable.mode() != Mode::kUniformBuffer) {
      continue;
    }
    for (const ir::Alias& alias : test_case.inputs.aliases) {
      if (alias.alias == slot) slot = alias.target;
    }
    const size_t memory = std::ranges::find(interface.slots, slot) - interface.slots.begin();
    if (memory == interface.slots.size()) {
      interface.slots.push_back(slot);
      interface.sizes.push_back(0);
    }
    interface.sizes[memory] = std::max(interface.sizes[memory], words);
    const ir::TypeTable& types = test_case.shader.types;
    types.ForEachLeaf(variable.type, [&](ir::TypeId leaf, uint32_t offset) {
      for (uint32_t i = 0; types[leaf].scalar == ir::Scalar::kBool && i < types[leaf].length; ++i) {
        interface.bools.emplace_back(memory, offset / 4 + i);
      }
    });
    interface.binding_of[declared] = interface.bindings.size();
    interface.bindings.push_back({variable.mode() != Mode::kBuffer, memory});
  }
  return interface;
}

// Moves every buffer into set 0, and returns a capability that the device lacks, if there is any.
std::string Adapt(const Interface& interface, Words& module) {
  std::map<uint32_t, uint32_t> set_of;
  for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> spv::WordCountShift) {
    uint32_t* const words = &module[at];
    const uint32_t op = words[0] & spv::OpCodeMask;
    if (op == spv::OpCapability && words[1] == spv::CapabilityWorkgroupMemoryExplicitLayoutKHR) {
      return "overlapping shared blocks";
    }
    if (op == spv::OpAtomicFAddEXT || op == spv::OpAtomicFMinEXT || op == spv::OpAtomicFMaxEXT) {
      return "float atomics";
    }
    if (op != spv::OpDecorate) continue;
    // The export decorates the set first.
    if (words[2] == spv::DecorationDescriptorSet) set_of[words[1]] = std::exchange(words[3], 0);
    if (words[2] == spv::DecorationBinding) {
      words[3] = interface.binding_of.at({.set = set_of.at(words[1]), .index = words[3]});
    }
  }
  return "";
}

std::string LimitPassed(const Interface& interface, const VkPhysicalDeviceLimits& limits) {
  const size_t uniforms = std::ranges::count_if(interface.bindings, &Binding::is_uniform);
  if (uniforms > limits.maxPerStageDescriptorUniformBuffers ||
      interface.bindings.size() - uniforms > limits.maxPerStageDescriptorStorageBuffers) {
    return "too many buffers";
  }
  return interface.push_constant_words * 4 > limits.maxPushConstantsSize ? "large push constants"
                                                                         : "";
}

Words WordsOf(const ir::Input& input, const Slot& slot, uint32_t size) {
  const ir::SeededWords seeded(input.seed, slot);
  Words words(size);
  for (uint32_t i = 0; i < size; ++i) words[i] = seeded[i];
  const auto given = std::ranges::find(input.given, slot, &ir::SlotWords::slot);
  if (given != input.given.end()) {
    std::copy_n(given->words.begin(), std::min<size_t>(size, given->words.size()), words.begin());
  }
  return words;
}

Memories MemoriesOf(const Interface& interface, const ir::Input& input) {
  Memories memories = {.push_constants = WordsOf(input, {.space = Space::kPushConstants},
                                                 interface.push_constant_words)};
  for (size_t i = 0; i < interface.slots.size(); ++i) {
    memories.buffers.push_back(WordsOf(input, interface.slots[i], interface.sizes[i]));
  }
  // A made-up bool is the low bit of its word.
  for (const auto& [memory, word] : interface.bools) {
    const auto given =
        std::ranges::find(input.given, interface.slots[memory], &ir::SlotWords::slot);
    if (given == input.given.end() || word >= given->words.size())
      memories.buffers[memory][word] &= 1;
  }
  return memories;
}

void Compare(const Interface& interface, const interp::Observation& expected,
             const Memories& before, const Memories& after, Opinion& opinion) {
  for (const interp::ObservedSlot& observed : expected.slots) {
    const size_t memory =
        std::ranges::find(interface.slots, observed.slot) - interface.slots.begin();
    if (memory == interface.slots.size()) continue;  // An alias, whose target is listed too.
    for (size_t i = 0; i < observed.words.size(); ++i) {
      if (!observed.words[i]) continue;
      if (*observed.words[i] != before.buffers[memory].at(i)) ++opinion.words;
      if (*observed.words[i] == after.buffers[memory][i]) continue;
      opinion.kind = Opinion::Kind::kDisagrees;
      opinion.reason =
          fmt::format("buffer {}, word {}: interpreted {:#010x}, lavapipe {:#010x}",
                      observed.slot.index, i, *observed.words[i], after.buffers[memory][i]);
      return;
    }
  }
}

Opinion Skipped(std::string reason) {
  return {.kind = Opinion::Kind::kSkipped, .reason = std::move(reason)};
}

// The interpreter still runs the shader as it was.
std::optional<Opinion> Trace(Device& device, const ir::Case& test_case,
                             std::span<const Deviation> deviations, std::string_view name) {
  ir::Shader shader = test_case.shader;
  if (!Respell(deviations, shader)) return std::nullopt;
  const Opinion opinion =
      CrossCheck(device, test_case, passes::spirv::Export(shader, test_case.spirv.idioms));
  if (opinion.kind != Opinion::Kind::kAgrees) return std::nullopt;
  return Opinion{Opinion::Kind::kTraced, std::string(name), opinion.words};
}

}  // namespace

void GenerateComputeCase(uint64_t seed, uint32_t size, ir::Case& test_case) {
  static const std::vector<passes::Target> kTargets =
      passes::ParseTargets(std::vector<std::string>{"spirv"}, /*with_pipelines=*/false);
  static fuzz::Generator generator;
  fuzz::Random random(seed);
  do {
    generator.Generate(random.Bits(), random.Pick(kTargets), size, test_case);
  } while (test_case.shader.stage != ir::Stage::kCompute);
}

Opinion CrossCheck(Device& device, const ir::Case& test_case, Words module) {
  const Interface interface = InterfaceOf(test_case);
  std::string obstacle = LimitPassed(interface, device.properties().limits);
  if (obstacle.empty()) obstacle = Adapt(interface, module);
  if (!obstacle.empty()) return Skipped(obstacle);

  static interp::Interpreter interpreter;
  const interp::Reference& reference = interpreter.RunReference(
      test_case.shader, test_case.inputs, {.loose_arithmetic = true, .alone = true});
  std::vector<uint32_t> inputs;
  std::vector<Memories> before;
  for (uint32_t i = 0; i < reference.outcomes.size(); ++i) {
    if (reference.outcomes[i] != interp::Outcome::kConclusive) continue;
    inputs.push_back(i);
    before.push_back(MemoriesOf(interface, test_case.inputs.vectors[i]));
  }
  if (inputs.empty()) return Skipped("no conclusive input");

  std::vector<Memories> after = before;
  device.Run(module, interface.bindings, after);
  Opinion opinion;
  for (size_t i = 0; i < inputs.size(); ++i) {
    Compare(interface, interpreter.Observe(inputs[i]), before[i], after[i], opinion);
    if (opinion.kind != Opinion::Kind::kDisagrees) continue;
    opinion.reason = fmt::format("input {}, {}", inputs[i], opinion.reason);
    return opinion;
  }
  return opinion.words != 0 ? opinion : Skipped("no defined word is written");
}

Opinion CrossCheck(Device& device, const ir::Case& test_case) {
  try {
    Opinion opinion = CrossCheck(device, test_case,
                                 passes::spirv::Export(test_case.shader, test_case.spirv.idioms));
    if (opinion.kind != Opinion::Kind::kDisagrees) return opinion;
    for (const Deviation& deviation : Deviations()) {
      if (auto traced = Trace(device, test_case, {&deviation, 1}, deviation.name)) return *traced;
    }
    return Trace(device, test_case, Deviations(), "several deviations").value_or(opinion);
  } catch (const passes::spirv::Inexpressible& what) {
    return Skipped(what.what());
  }
}

}  // namespace passdiff::bench
