#include "ir/verify.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/bits.h"
#include "ir/limits.h"
#include "ir/verifier.h"

namespace passdiff::ir {
namespace {

// Empty structs and overlapping elements take steps to walk, but no bytes.
constexpr uint64_t kMaxTypeNodes = uint64_t{2} * kMaxTypeBytes;

bool IsPipelineWord(const std::string& word) {
  return !word.empty() && std::ranges::all_of(word, IsPipelineCharacter);
}

bool IsWellFormed(const PassCall& call) {
  return IsPipelineWord(call.name) && std::ranges::all_of(call.arguments, [](const KeyValue& pair) {
           return IsPipelineWord(pair.key) && IsPipelineWord(pair.value);
         });
}

bool Exists(const Slot& slot) {
  if (static_cast<size_t>(slot.space) >= NamesOf(slot.space).size()) return false;
  if (slot.space == Space::kBuffer) return true;
  if (slot.set != 0) return false;
  if (slot.space == Space::kBuiltin) return slot.index < NamesOf(Builtin{}).size();
  return slot.index <= (slot.space == Space::kPushConstants ? 0 : kMaxLocation);
}

const char* BrokenRule(const Input& input) {
  std::vector<Slot> slots;
  slots.reserve(input.given.size());
  for (const SlotWords& given : input.given) {
    if (!Exists(given.slot)) return "an input gives a slot that does not exist";
    if (given.words.size() > kMaxTypeBytes / 4) return "an input's slot is too large";
    slots.push_back(given.slot);
  }
  std::ranges::sort(slots);
  return std::ranges::adjacent_find(slots) != slots.end() ? "an input gives a slot twice" : nullptr;
}

const char* BrokenRule(const Inputs& inputs) {
  if (inputs.vectors.size() > kMaxInputs) return "too many input vectors";
  if (inputs.aliases.size() > kMaxInputs) return "too many aliases";
  for (const Input& input : inputs.vectors) {
    if (const char* rule = BrokenRule(input)) return rule;
  }
  for (const Alias& alias : inputs.aliases) {
    if (alias.alias.space != Space::kBuffer || alias.target.space != Space::kBuffer) {
      return "only buffers can alias";
    }
    if (std::ranges::count(inputs.aliases, alias.alias, &Alias::alias) != 1) {
      return "a buffer is an alias of two others";
    }
    if (std::ranges::count(inputs.aliases, alias.target, &Alias::alias) != 0) {
      return "the target of an alias is itself an alias";
    }
  }
  return nullptr;
}

}  // namespace

std::optional<Violation> Verifier::Run(const Shader& shader) {
  shader_ = &shader;
  place_ = {};
  if (CheckShader()) return std::nullopt;
  return place_;
}

bool Verifier::Fail(const char* rule) {
  place_.rule = rule;
  return false;
}

bool Verifier::FailShape(Shape actual, Shape expected, const char* rule) {
  place_.detail = fmt::format("{} x {} bits, not {} x {}", actual.components, actual.bits,
                              expected.components, expected.bits);
  return Fail(rule);
}

bool Verifier::FailLimit(uint64_t actual, uint64_t limit, const char* rule) {
  place_.detail = fmt::format("{}, and the limit is {}", actual, limit);
  return Fail(rule);
}

bool Verifier::CheckShader() {
  const Shader& shader = *shader_;
  if (!Require(IsNamed(shader.stage), "unknown stage") ||
      !Require(shader.functions.contains(shader.entry), "the shader has no entry point") ||
      !Require(shader.functions[shader.entry].parameters.empty(),
               "the entry point has parameters") ||
      !RequireAtMost(shader.constant_data.size(), kMaxTypeBytes, "too much constant data") ||
      !RequireAtMost(shader.scratch_size, kMaxMemoryBytes, "too much scratch memory")) {
    return false;
  }
  type_facts_.clear();
  for (const TypeId id : shader.types.own_ids()) {
    if (!CheckType(id)) return false;
  }
  uint64_t bytes = 0;
  for (const VariableId id : shader.variables.ids()) {
    place_.variable = id;
    if (!CheckVariable(shader.variables[id])) return false;
    bytes += shader.types[shader.variables[id].type].size;
    if (!RequireAtMost(bytes, kMaxMemoryBytes, "the variables take too many bytes")) return false;
  }
  place_.variable = {};

  calls_.assign(shader.functions.size(), {});
  callees_.clear();
  uint64_t instructions = 0;
  for (const FunctionId id : shader.functions.ids()) {
    place_.function = id;
    place_.instruction = {};
    function_ = &shader.functions[id];
    instructions += function_->body.size();
    calls_[id].first = static_cast<uint32_t>(callees_.size());
    if (!RequireAtMost(instructions, kMaxInstructions, "too many instructions") ||
        !CheckFunction()) {
      return false;
    }
    calls_[id].end = static_cast<uint32_t>(callees_.size());
  }
  place_.instruction = {};
  for (const FunctionId id : shader.functions.ids()) {
    if (!CheckCalls(id, 0)) return false;
  }
  return true;
}

Verifier::TypeFacts Verifier::FactsOf(TypeId id) const {
  if (id.index() < TypeTable::kFirstOwnId) return {};
  return type_facts_[id.index() - TypeTable::kFirstOwnId];
}

bool Verifier::CheckTypeId(TypeId id) {
  return Require(id && shader_->types.contains(id), "unknown type") &&
         Require(id.index() >= TypeTable::kFirstOwnId || IsValidWidth(shader_->types[id].length),
                 "a vector has 2, 3, 4, 5, 8 or 16 components");
}

bool Verifier::CheckType(TypeId id) {
  const Type& type = shader_->types[id];
  TypeFacts facts;
  if (type.is_struct()) {
    for (const Member& member : shader_->types.Members(id)) {
      if (!CheckTypeId(member.type)) return false;
      facts.nodes += FactsOf(member.type).nodes;
      facts.runtime_sized |= FactsOf(member.type).runtime_sized;
    }
  } else if (type.is_array()) {
    if (!CheckTypeId(type.element)) return false;
    facts.nodes += FactsOf(type.element).nodes * type.length;
    facts.runtime_sized = type.length == 0 || FactsOf(type.element).runtime_sized;
  } else if (type.is_leaf()) {
    if (!CheckTypeId(TypeTable::Vector(type.scalar, type.length))) return false;
  } else {
    const uint32_t rows = shader_->types[type.element].length;
    if (!Require(
            IsFloat(type.scalar) && type.length >= 2 && type.length <= 4 && rows >= 2 && rows <= 4,
            "a matrix has 2 to 4 columns and rows of floats")) {
      return false;
    }
  }
  type_facts_.push_back(facts);
  return RequireAtMost(type_facts_.size(), kMaxTypes, "too many types") &&
         RequireAtMost(type.depth, kMaxTypeNesting, "a type is nested too deeply") &&
         RequireAtMost(std::max(type.size, type.step), kMaxTypeBytes,
                       "a type takes too many bytes") &&
         RequireAtMost(std::max<uint64_t>(facts.nodes, type.scalar_count), kMaxTypeNodes,
                       "a type has too many parts");
}

bool Verifier::CheckDecorations(const Decorations& decorations) {
  return Require(IsNamed(decorations.mode) && IsNamed(decorations.builtin) &&
                     IsNamed(decorations.interpolation) && IsNamed(decorations.qualifiers) &&
                     IsNamed(decorations.access),
                 "unknown decoration") &&
         Require(decorations.location >= kNoLocation && decorations.location <= kMaxLocation,
                 "the location is out of range") &&
         Require(decorations.component < 4, "a location has four components");
}

bool Verifier::CheckVariable(const Variable& variable) {
  if (!CheckTypeId(variable.type) || !CheckDecorations(variable.decorations)) return false;
  const TypeTable& types = shader_->types;
  const auto is_scalar_array = [&](TypeId id) {
    return types[id].is_array() && types[types[id].element].kind == TypeKind::kScalar;
  };
  if (!variable.members.empty()) {
    const Type& block = types[types.WithoutArrays(variable.type)];
    if (!Require(block.is_struct() && block.length == variable.members.size(),
                 "per-member decorations do not match the members of the type")) {
      return false;
    }
    for (const Decorations& member : variable.members) {
      if (!CheckDecorations(member)) return false;
    }
  }
  return Require(variable.mode() == Mode::kFunction ? shader_->functions.contains(variable.function)
                                                    : !variable.function,
                 "a variable belongs to a function exactly if its mode is function") &&
         Require(!variable.decorations.qualifiers.Has(Qualifier::kCompact) ||
                     is_scalar_array(variable.type),
                 "a compact variable is not an array of scalars") &&
         Require(!FactsOf(variable.type).runtime_sized ||
                     !(kTemporaryModes | kInterfaceModes).Has(variable.mode()),
                 "a variable of this mode cannot be runtime-sized") &&
         CheckInitializer(variable);
}

bool Verifier::CheckInitializer(const Variable& variable) {
  using Kind = Initializer::Kind;
  const Initializer& initializer = variable.initializer;
  const Type& type = shader_->types[variable.type];
  if (!Require(initializer.kind <= Kind::kPointer &&
                   (initializer.kind == Kind::kConstant || initializer.scalars.empty()) &&
                   (initializer.kind == Kind::kPointer || !initializer.pointee),
               "an initializer holds data of another kind")) {
    return false;
  }
  if (initializer.kind == Kind::kConstant) {
    const uint64_t* next = initializer.scalars.data();
    return Require(initializer.scalars.size() == type.scalar_count,
                   "the initializer's length is not that of the type") &&
           CheckScalars(variable.type, next);
  }
  if (initializer.kind != Kind::kPointer) return true;
  if (!Require(shader_->variables.contains(initializer.pointee), "unknown variable")) return false;
  const FunctionId owner = shader_->variables[initializer.pointee].function;
  return Require(!owner || owner == variable.function,
                 "a pointer initializer names a local of another function") &&
         Require(type.is_leaf() && type.shape() == MakeShape(shader_->pointer_bits()),
                 "a variable with a pointer initializer is not a scalar as wide as a pointer");
}

bool Verifier::CheckScalars(TypeId id, const uint64_t*& next) {
  const TypeTable& types = shader_->types;
  const Type& inner = types[types.WithoutArrays(id)];
  if (!inner.is_struct()) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < types[id].scalar_count; ++i) bits |= *next++;
    return Require(bits <= LowBits(BitsOf(inner.scalar)), "a constant has bits above its width");
  }
  for (uint32_t i = 0; types[id].scalar_count != 0 && i < types[id].length; ++i) {
    if (!CheckScalars(types.Child(id, i), next)) return false;
  }
  return true;
}

bool Verifier::CheckCalls(FunctionId id, uint32_t depth) {
  CallFacts& facts = calls_[id];
  place_.function = id;
  if (!Require(!facts.active, "a function is recursive") ||
      !RequireAtMost(depth + std::max(facts.height, 1U), kMaxCallDepth,
                     "calls are nested too deeply")) {
    return false;
  }
  if (facts.height != 0) return true;
  facts.active = true;
  for (uint32_t i = facts.first; i < facts.end; ++i) {
    if (!CheckCalls(callees_[i], depth + 1)) return false;
    facts.height = std::max(facts.height, calls_[callees_[i]].height);
  }
  ++facts.height;
  facts.active = false;
  return true;
}

std::optional<Violation> Verify(const Shader& shader) {
  thread_local Verifier verifier;
  return verifier.Run(shader);
}

std::optional<Violation> Verify(const Case& test_case) {
  if (std::optional<Violation> violation = Verify(test_case.shader)) return violation;
  const char* rule = BrokenRule(test_case.inputs);
  if (test_case.pipeline.size() > kMaxPipelineLength) rule = "the pipeline is too long";
  if (!std::ranges::all_of(test_case.pipeline, IsWellFormed)) rule = "the pipeline is malformed";
  if (rule == nullptr) return std::nullopt;
  return Violation{.rule = rule};
}

std::string Describe(const Shader& shader, const Violation& violation) {
  std::string text = violation.rule;
  if (!violation.detail.empty()) text += ": " + violation.detail;
  if (violation.variable) {
    text += fmt::format(" (variable {} `{}`)", violation.variable.index(),
                        shader.variables[violation.variable].name);
  }
  if (!violation.function) return text;
  const Function& function = shader.functions[violation.function];
  text += fmt::format(" (function {} `{}`", violation.function.index(), function.name);
  if (violation.instruction) {
    const Op op = function[violation.instruction].op;
    text += fmt::format(", instruction {} `{}`", violation.instruction.index(),
                        op < Op::kCount ? Info(op).name : "?");
  }
  return text + ")";
}

}  // namespace passdiff::ir
