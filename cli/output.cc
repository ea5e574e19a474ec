#include "cli/output.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace passdiff::cli {

void PrintJson(const Json& object) {
  fmt::print("{}\n", object.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace));
}

void PrintJsonFields(std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
  Json object = Json::object();
  for (const auto& [key, value] : fields) object[std::string(key)] = value;
  PrintJson(object);
}

void PrintText(bool json, std::string_view field, std::string_view text) {
  json ? PrintJsonFields({{field, text}}) : fmt::print("{}", text);
}

void PrintError(bool json, std::string_view message) {
  fmt::print(stderr, "passdiff: {}\n", message);
  if (json) PrintJsonFields({{"error", message}});
}

}  // namespace passdiff::cli
