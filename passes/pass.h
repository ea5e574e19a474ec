// One row of a compiler's table of passes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/shader.h"
#include "passes/feature.h"

namespace passdiff::passes {

struct Parameter {
  enum class Kind : uint8_t {
    kNumber,
    kChoice,  // The value is a position in `choices`.
    kModes,   // The value is the bits of an ir::Modes.
  };

  std::string_view name;
  std::string_view meaning;
  Kind kind = Kind::kNumber;
  uint32_t limit = 0;  // The largest number, or all the modes that are allowed.
  std::vector<std::string_view> choices;
  // The values that `check` tries and `fuzz` favours. The first is the default.
  std::vector<uint32_t> samples;
};

// A value for each of a pass's parameters, in their order.
inline constexpr unsigned kMaxParameters = 6;
using Arguments = std::array<uint32_t, kMaxParameters>;

// What a pass may assume. A failure on a shader that breaks it would be a false alarm.
struct Precondition {
  std::string_view name;
  bool (*holds)(const ir::Shader& shader, const Arguments& arguments) = nullptr;
  // The pipeline that makes it hold, as on the command line. Empty if there is none.
  std::string_view established_by;
  // A shader generated without these meets it.
  Features broken_by;
  std::string_view source;  // The comment, assertion or caller that it comes from.
};

// What a pass promises, besides keeping the shader's behaviour.
struct Postcondition {
  std::string_view name;
  bool (*holds)(const ir::Shader& before, const ir::Shader& after,
                const Arguments& arguments) = nullptr;
  std::string_view source;
};

struct Pass {
  std::string_view name;  // With its compiler: `mesa:opt_deref`.
  std::string_view summary;
  std::vector<Parameter> parameters;
  std::vector<Precondition> preconditions;
  std::vector<Postcondition> postconditions;
  bool rewrites_arithmetic = false;
  bool keeps_shared = true;  // It leaves shared variables and their layout as they are.
  // A caller that repeats it until it reports no progress, so that progress with no change hangs.
  std::string_view repeated_by;

  Features needs;  // It fires only on shaders that have all of these.
  Features likes;  // Its decisions turn on these, so most of its cases have them.
  std::vector<std::string_view> files;  // Its source, relative to the compiler's tree.

  // For a pass that runs many others in one go: those, as on the command line. A failure is charged
  // to the first of them that fails when they run one by one.
  std::string_view parts;

  // For a compiler in C: the call of the pass, with its parameters' names where their values go.
  std::string_view call;

  // Runs it on `compiler`'s shader, and returns the progress that it reports. Only that compiler's
  // Run calls this.
  bool (*run)(class Compiler& compiler, const Arguments& arguments) = nullptr;

  std::string_view compiler_name() const { return name.substr(0, name.find(':')); }
};

// A pass with a value for every parameter.
struct Step {
  const Pass* pass = nullptr;
  Arguments arguments{};

  bool operator==(const Step&) const = default;
};

}  // namespace passdiff::passes
