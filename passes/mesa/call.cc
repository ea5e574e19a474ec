#include "passes/mesa/call.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "passes/mesa/mapping.h"

namespace passdiff::passes::mesa {
namespace {

// In the order of the choices: natural, vec4.
constexpr std::array kLayouts = {glsl_get_natural_size_align_bytes, glsl_get_vec4_size_align_bytes};

uint8_t BoolBits(uint32_t choice) { return choice == 0 ? 1 : 32; }

std::string ModesText(ir::Modes modes) {
  if (modes.size() == 1) return std::string(NirNameOf(modes.first()));
  std::string text;
  for (const ir::Mode mode : modes) text.append(text.empty() ? "" : " | ").append(NirNameOf(mode));
  return "(nir_variable_mode)(" + (text.empty() ? "0" : text) + ")";
}

std::string ValueInC(const Parameter& parameter, uint32_t value) {
  if (parameter.kind == Parameter::Kind::kModes) return ModesText(ir::Modes::FromBits(value));
  if (parameter.kind == Parameter::Kind::kNumber) return std::to_string(value);
  const std::string choice(parameter.choices[value]);
  return parameter.name.ends_with("layout") ? "glsl_get_" + choice + "_size_align_bytes" : choice;
}

}  // namespace

CallArguments ArgumentsOf(const Step& step, nir_shader* shader) {
  CallArguments call{.shader = shader};
  const uint32_t* argument = step.arguments.data();
  for (const Parameter& parameter : step.pass->parameters) {
    const std::string_view name = parameter.name;
    const uint32_t value = *argument++;
    if (name == "modes") call.modes = ToNir(ir::Modes::FromBits(value));
    if (name == "threshold") call.threshold = value;
    if (name == "max") call.max = value;
    if (name == "max_len") call.max_len = value;
    if (name == "bool_bits") call.bool_bits = BoolBits(value);
    if (name == "layout") call.layout = kLayouts[value];
    if (name == "scratch_layout") call.scratch_layout = kLayouts[value];
    if (name == "support_16bit_alu") call.support_16bit_alu = value != 0;
    if (name == "metadata") call.metadata = value != 0;
  }
  return call;
}

std::string CallText(const Step& step) {
  const std::vector<Parameter>& parameters = step.pass->parameters;
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string text;
  for (std::string_view rest = step.pass->call; !rest.empty();) {
    const size_t length = std::ranges::find_if_not(rest, in_name) - rest.begin();
    const std::string_view token = rest.substr(0, std::max<size_t>(length, 1));
    const auto parameter = std::ranges::find(parameters, token, &Parameter::name);
    if (parameter == parameters.end()) {
      text += token;
    } else {
      text += ValueInC(*parameter, step.arguments[parameter - parameters.begin()]);
    }
    rest.remove_prefix(token.size());
  }
  return text;
}

}  // namespace passdiff::passes::mesa
