#include "fuzz/process/message.h"

namespace passdiff::fuzz {

std::string Pack(std::initializer_list<std::string_view> fields) {
  std::string message;
  for (const std::string_view field : fields) message.append(AsField(field.size())).append(field);
  return message;
}

std::vector<std::string_view> Unpack(std::string_view message) {
  std::vector<std::string_view> fields;
  while (message.size() >= sizeof(size_t)) {
    const auto size = FromField<size_t>(message);
    message.remove_prefix(sizeof(size_t));
    if (size > message.size()) break;
    fields.push_back(message.substr(0, size));
    message.remove_prefix(size);
  }
  return fields;
}

}  // namespace passdiff::fuzz
