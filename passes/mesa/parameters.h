// The kinds of parameter that Mesa's passes take. The first sample is the default.
#pragma once

#include <initializer_list>
#include <utility>
#include <vector>

#include "passes/pass.h"

namespace passdiff::passes::mesa {

inline Parameter Modes(ir::Modes allowed, std::initializer_list<ir::Modes> samples) {
  Parameter parameter{.name = "modes",
                      .meaning = "The variables that it works on",
                      .kind = Parameter::Kind::kModes,
                      .limit = allowed.bits()};
  for (const ir::Modes sample : samples) parameter.samples.push_back((sample & allowed).bits());
  return parameter;
}

inline Parameter Number(std::string_view name, std::string_view meaning, uint32_t limit,
                        std::vector<uint32_t> samples) {
  return {.name = name, .meaning = meaning, .limit = limit, .samples = std::move(samples)};
}

inline Parameter Choice(std::string_view name, std::string_view meaning, std::string_view first,
                        std::string_view second) {
  return {name, meaning, Parameter::Kind::kChoice, 1, {first, second}, {0, 1}};
}

inline Parameter Threshold(std::vector<uint32_t> samples) {
  return Number("threshold", "Only variables of more bytes than this move", 1 << 16,
                std::move(samples));
}

}  // namespace passdiff::passes::mesa
