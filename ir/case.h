// A case: the unit that is generated, mutated, stored, checked and reduced.
#pragma once

#include <string>
#include <vector>

#include "ir/inputs.h"
#include "ir/shader.h"
#include "ir/spirv_form.h"

namespace passdiff::ir {

struct KeyValue {
  std::string key;
  std::string value;

  bool operator==(const KeyValue&) const = default;
};

// A pass as people write it: `mesa:opt_large_constants(threshold=16)`. It is kept as text, so a
// stored case outlives changes to the tables of passes, and opens in a build without its compiler.
struct PassCall {
  std::string name;
  std::vector<KeyValue> arguments;

  bool operator==(const PassCall&) const = default;
};

using Pipeline = std::vector<PassCall>;

// What the name of a pass, and the key and the value of an argument, are made of.
constexpr bool IsPipelineCharacter(char c) {
  return c > ' ' && c <= '~' && c != ',' && c != '(' && c != ')' && c != '=' && c != '#' &&
         c != ';' && c != '/' && c != '}';
}

struct Case {
  Shader shader;
  Pipeline pipeline;
  Inputs inputs;
  // Remarks for tools and people, in order: a known bug's cause, a test's expectation. A key may
  // repeat. They do not affect how the case runs.
  std::vector<KeyValue> notes;
  SpirvForm spirv;
};

}  // namespace passdiff::ir
