#include "passes/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "ir/bits.h"
#include "ir/input_error.h"
#include "ir/limits.h"
#include "ir/names.h"
#include "ir/text.h"
#include "passes/registry.h"

namespace passdiff::passes {
namespace {

std::optional<uint32_t> ParseValue(const Parameter& parameter, std::string_view text) {
  switch (parameter.kind) {
    case Parameter::Kind::kNumber: {
      uint32_t number = 0;
      const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
      if (error != std::errc() || end != text.end() || number > parameter.limit) break;
      return number;
    }
    case Parameter::Kind::kChoice: {
      const auto found = std::ranges::find(parameter.choices, text);
      if (found == parameter.choices.end()) break;
      return found - parameter.choices.begin();
    }
    case Parameter::Kind::kModes: {
      const std::optional<uint64_t> modes = ir::SplitNames(NamesOf(ir::Mode{}), text);
      if (!modes || (*modes & ~uint64_t{parameter.limit}) != 0) break;
      return *modes;
    }
  }
  return std::nullopt;
}

std::string AllowedValues(const Parameter& parameter) {
  switch (parameter.kind) {
    case Parameter::Kind::kNumber:
      return fmt::format("a number from 0 to {}", parameter.limit);
    case Parameter::Kind::kChoice:
      return fmt::format("one of {}", fmt::join(parameter.choices, ", "));
    case Parameter::Kind::kModes:
      return "modes out of " + ValueText(parameter, parameter.limit);
  }
  return {};
}

[[noreturn]] void RefuseParameter(const Pass& pass, std::string_view key) {
  std::vector<std::string_view> names;
  names.reserve(pass.parameters.size());
  for (const Parameter& parameter : pass.parameters) names.push_back(parameter.name);
  if (names.empty()) names.emplace_back("none");
  throw ir::InputError(
      fmt::format("{} has no parameter '{}'; it has: {}", pass.name, key, fmt::join(names, ", ")));
}

OpenStep WithDefaults(const Pass& pass) {
  OpenStep result{{&pass}, static_cast<uint32_t>(ir::LowBits(pass.parameters.size()))};
  for (size_t i = 0; i < pass.parameters.size(); ++i) {
    result.step.arguments[i] = pass.parameters[i].samples.front();
  }
  return result;
}

OpenStep BindCall(const ir::PassCall& call) {
  const Pass& pass = PassNamed(call.name);
  OpenStep result = WithDefaults(pass);
  for (const auto& [key, text] : call.arguments) {
    const auto parameter = std::ranges::find(pass.parameters, key, &Parameter::name);
    if (parameter == pass.parameters.end()) RefuseParameter(pass, key);
    const auto position = static_cast<unsigned>(parameter - pass.parameters.begin());
    if ((result.open >> position & 1) == 0) {
      throw ir::InputError(fmt::format("{}: '{}' is given twice", pass.name, key));
    }
    const std::optional<uint32_t> value = ParseValue(*parameter, text);
    if (!value) {
      throw ir::InputError(fmt::format("{}: '{}' must be {}, not '{}'", pass.name, key,
                                       AllowedValues(*parameter), text));
    }
    result.step.arguments[position] = *value;
    result.open &= ~(1U << position);
  }
  return result;
}

const NamedPipeline* FindNamedPipeline(std::string_view name) {
  for (const Compiler* compiler : Compilers()) {
    const auto found = std::ranges::find(compiler->pipelines(), name, &NamedPipeline::name);
    if (found != compiler->pipelines().end()) return &*found;
  }
  return nullptr;
}

void AppendSteps(const ir::Pipeline& pipeline, std::vector<OpenStep>& steps) {
  for (const ir::PassCall& call : pipeline) {
    const NamedPipeline* named = FindNamedPipeline(call.name);
    if (named == nullptr) {
      steps.push_back(BindCall(call));
    } else if (call.arguments.empty()) {
      AppendSteps(ir::ParsePipeline(named->passes), steps);
    } else {
      throw ir::InputError(call.name + " is a pipeline, and has no parameters");
    }
  }
}

Target PipelineTarget(std::string_view text, bool named) {
  Target target{.name = std::string(text), .named = named};
  Bind(ir::ParsePipeline(text), target.steps);
  if (target.steps.empty()) throw ir::InputError("a pipeline needs at least one pass");
  // A stored case lists each pass of a driver's pipeline, and must be fit to read again.
  if (target.steps.size() > ir::kMaxPipelineLength) {
    throw ir::InputError(fmt::format("a pipeline may have at most {} passes, and '{}' has {}",
                                     ir::kMaxPipelineLength, text, target.steps.size()));
  }
  target.compiler = &CompilerOf(*target.steps.back().step.pass);
  return target;
}

void AddTargetsOf(Compiler& compiler, bool with_pipelines, std::vector<Target>& targets) {
  for (const Pass& pass : compiler.passes()) {
    targets.push_back({std::string(pass.name), &compiler, {WithDefaults(pass)}});
  }
  if (!with_pipelines) return;
  for (const NamedPipeline& pipeline : compiler.pipelines()) {
    targets.push_back(PipelineTarget(pipeline.name, /*named=*/false));
  }
  targets.push_back({.name = fmt::format("{}:random", compiler.name()), .compiler = &compiler});
}

}  // namespace

void Bind(const ir::Pipeline& pipeline, std::vector<OpenStep>& steps) {
  steps.clear();
  AppendSteps(pipeline, steps);
}

std::string ValueText(const Parameter& parameter, uint32_t value) {
  switch (parameter.kind) {
    case Parameter::Kind::kNumber:
      return std::to_string(value);
    case Parameter::Kind::kChoice:
      return std::string(parameter.choices[value]);
    case Parameter::Kind::kModes:
      return NameOf(ir::Modes::FromBits(value));
  }
  return {};
}

ir::PassCall Unbind(const Step& step) {
  const std::vector<Parameter>& parameters = step.pass->parameters;
  ir::PassCall call{.name = std::string(step.pass->name)};
  call.arguments.reserve(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    call.arguments.push_back(
        {std::string(parameters[i].name), ValueText(parameters[i], step.arguments[i])});
  }
  return call;
}

std::vector<ir::Pipeline> SampleArguments(const ir::Pipeline& pipeline) {
  // Rounds count through the combinations of each step's samples, as far as this many.
  constexpr size_t kMaxRounds = 24;
  std::vector<OpenStep> steps;
  Bind(pipeline, steps);
  size_t rounds = 1;
  std::vector<ir::Pipeline> pipelines;
  for (size_t round = 0; round < rounds; ++round) {
    ir::Pipeline& sampled = pipelines.emplace_back();
    for (auto [step, open] : steps) {
      size_t combinations = 1;
      for (size_t i = 0; i < step.pass->parameters.size(); ++i) {
        if ((open >> i & 1) == 0) continue;
        const std::vector<uint32_t>& samples = step.pass->parameters[i].samples;
        // Where the combinations outrun the rounds, a parameter changes in every round instead.
        const bool fits = combinations * samples.size() <= kMaxRounds;
        const size_t turn = fits ? round / combinations : round + round / samples.size();
        step.arguments[i] = samples[turn % samples.size()];
        combinations *= samples.size();
      }
      rounds = std::max(rounds, std::min(combinations, kMaxRounds));
      sampled.push_back(Unbind(step));
    }
  }
  return pipelines;
}

std::vector<Target> ParseTargets(std::span<const std::string> arguments, bool with_pipelines) {
  constexpr std::string_view kRandom = ":random";
  std::vector<Target> targets;
  if (arguments.empty()) {
    for (Compiler* compiler : Compilers()) AddTargetsOf(*compiler, with_pipelines, targets);
  }
  for (const std::string& argument : arguments) {
    Compiler* compiler = FindCompiler(std::string_view(argument).substr(0, argument.find(':')));
    if (compiler != nullptr && argument == compiler->name()) {
      AddTargetsOf(*compiler, with_pipelines, targets);
    } else if (compiler != nullptr && with_pipelines &&
               argument == fmt::format("{}{}", compiler->name(), kRandom)) {
      targets.push_back({.name = argument, .compiler = compiler, .named = true});
    } else {
      targets.push_back(PipelineTarget(argument, /*named=*/true));
    }
  }
  return targets;
}

}  // namespace passdiff::passes
