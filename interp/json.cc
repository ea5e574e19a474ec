#include "interp/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "ir/input_error.h"

namespace passdiff::interp {
namespace {

using Json = nlohmann::ordered_json;
using ir::InputError;
using ir::Space;

// The key of each ir::Space.
constexpr auto kSpaceKeys = std::to_array<std::string_view>(
    {"buffers", "locations", "builtins", "uniforms", "push_constants", "framebuffer"});
// No valid input nests deeper than a word in a slot in a space.
constexpr int kMaxDepth = 4;

std::optional<uint32_t> ParseNumber(std::string_view text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

ir::Slot ParseSlot(Space space, std::string_view key, std::string_view where) {
  if (space == Space::kBuiltin) {
    const std::optional<ir::Builtin> builtin = ir::FromName<ir::Builtin>(key);
    if (!builtin || builtin == ir::Builtin::kNone) {
      throw InputError(fmt::format("{} is no builtin; they are {}", where,
                                   ir::JoinNames(ir::NamesOf(ir::Builtin{}), ~uint64_t{1})));
    }
    return {space, 0, static_cast<uint32_t>(*builtin)};
  }
  const size_t dot = space == Space::kBuffer ? key.find('.') : std::string_view::npos;
  const bool has_set = dot != std::string_view::npos;
  const std::optional<uint32_t> set = has_set ? ParseNumber(key.substr(0, dot)) : 0;
  const std::optional<uint32_t> index = ParseNumber(has_set ? key.substr(dot + 1) : key);
  if (!set || !index) {
    throw InputError(
        fmt::format("{}: the key must be {}", where,
                    space == Space::kBuffer ? "BINDING or SET.BINDING" : "a location"));
  }
  return {space, *set, *index};
}

void AddWords(ir::Slot slot, const Json& words, std::string_view where, ir::Input& input) {
  if (!words.is_array()) throw InputError(fmt::format("{} must be an array of words", where));
  if (words.size() > ir::kMaxTypeBytes / 4) {
    throw InputError(fmt::format("{} has more than {} words", where, ir::kMaxTypeBytes / 4));
  }
  if (std::ranges::find(input.given, slot, &ir::SlotWords::slot) != input.given.end()) {
    throw InputError(fmt::format("{} is given twice", where));
  }
  std::vector<uint32_t>& given = input.given.emplace_back(ir::SlotWords{.slot = slot}).words;
  for (const Json& word : words) {
    // Any value will do for a word that is undefined.
    if (word.is_null()) {
      given.push_back(0);
      continue;
    }
    if (!word.is_number_unsigned() || word.get<uint64_t>() > UINT32_MAX) {
      throw InputError(fmt::format("{}[{}] must be an unsigned 32-bit number, not {}", where,
                                   given.size(),
                                   word.is_number() ? word.dump() : word.type_name()));
    }
    given.push_back(word.get<uint32_t>());
  }
}

// A constant is a word, a bool, or a list of one or two words.
std::vector<ir::Specialization> ParseSpecializations(const Json& constants) {
  if (!constants.is_object()) throw InputError("specialization must be an object");
  std::vector<ir::Specialization> result;
  for (const auto& [key, value] : constants.items()) {
    const std::string where = fmt::format("specialization[\"{}\"]", key);
    const std::optional<uint32_t> id = ParseNumber(key);
    if (!id) throw InputError(where + ": the key must be a constant's id");
    const Json word = value.is_boolean() ? Json(value.get<bool>() ? 1U : 0U) : value;
    ir::Input parsed;
    AddWords({}, word.is_array() ? word : Json::array({word}), where, parsed);
    std::vector<uint32_t>& words = parsed.given[0].words;
    if (value.is_null() || words.empty() || words.size() > 2)
      throw InputError(where + " must be one or two words");
    words.resize(2);
    result.push_back({*id, words[0] | uint64_t{words[1]} << 32});
  }
  return result;
}

void AddEntry(const std::string& key, const Json& value, ir::Input& input) {
  // What one run prints is an input for the next.
  if (key == "specialization" || key == "status" || key == "discarded") return;
  if (key == "seed") {
    if (!value.is_number_unsigned()) throw InputError("seed must be an unsigned number");
    input.seed = value.get<uint64_t>();
    return;
  }
  const auto* found = std::ranges::find(kSpaceKeys, key);
  if (found == kSpaceKeys.end()) {
    std::string known;
    for (const std::string_view name : kSpaceKeys) known += fmt::format("{}, ", name);
    throw InputError(
        fmt::format("unknown key \"{}\"; the keys are {}specialization and seed", key, known));
  }
  const auto space = static_cast<Space>(found - kSpaceKeys.begin());
  if (space == Space::kPushConstants) return AddWords({space}, value, key, input);
  if (!value.is_object()) throw InputError(fmt::format("{} must be an object", key));
  for (const auto& [name, words] : value.items()) {
    const std::string where = fmt::format("{}[\"{}\"]", key, name);
    AddWords(ParseSlot(space, name, where), words, where, input);
  }
}

std::string KeyOf(ir::Slot slot) {
  if (slot.space == Space::kBuiltin) {
    return std::string(ir::NameOf(static_cast<ir::Builtin>(slot.index)));
  }
  return slot.set == 0 ? std::to_string(slot.index) : fmt::format("{}.{}", slot.set, slot.index);
}

}  // namespace

ir::Input ParseInput(std::string_view text, std::string_view file_name,
                     std::vector<ir::Specialization>* constants) {
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kMaxDepth) throw InputError("the JSON is nested too deeply");
    return true;
  };
  try {
    const Json json = Json::parse(text, limit_depth);
    if (!json.is_object()) throw InputError("the input must be a JSON object");
    ir::Input input;
    for (const auto& [key, value] : json.items()) AddEntry(key, value, input);
    if (constants != nullptr && json.contains("specialization")) {
      *constants = ParseSpecializations(json["specialization"]);
    }
    return input;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file_name, error.what()));
  } catch (const Json::exception& error) {
    // The library starts its messages with an id in brackets.
    const std::string_view message = error.what();
    throw InputError(fmt::format("{}: {}", file_name, message.substr(message.find(' ') + 1)));
  }
}

std::string PrintObservation(Outcome outcome, const Observation& observation) {
  if (outcome != Outcome::kConclusive) {
    return Json{{"status", "inconclusive"}, {"reason", ir::NameOf(outcome)}}.dump();
  }
  Json json = {{"status", "ok"}, {"buffers", Json::object()}, {"locations", Json::object()}};
  for (const ObservedSlot& observed : observation.slots) {
    Json words = Json::array();
    for (const std::optional<uint32_t> word : observed.words) {
      words.push_back(word ? Json(*word) : Json());
    }
    const std::string space(kSpaceKeys[static_cast<size_t>(observed.slot.space)]);
    json[space][KeyOf(observed.slot)] = std::move(words);
  }
  if (observation.discarded) json["discarded"] = true;
  return json.dump();
}

}  // namespace passdiff::interp
