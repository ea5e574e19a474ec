// What commands print on standard output.
#pragma once

#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <utility>

namespace passdiff::cli {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8, as a file name may have, become replacement characters.
void PrintJson(const Json& object);

// An object of strings, for a command that has no other use for <nlohmann/json.hpp>.
void PrintJsonFields(std::initializer_list<std::pair<std::string_view, std::string_view>> fields);

// The text as it is, or with `json` as the one field of an object.
void PrintText(bool json, std::string_view field, std::string_view text);

// On standard error, and with `json` also as the field `error`.
void PrintError(bool json, std::string_view message);

}  // namespace passdiff::cli
