// A list of byte strings as one string, to pass between processes of one program.
#pragma once

#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace passdiff::fuzz {

// Two packed lists, end to end, are a packed list.
std::string Pack(std::initializer_list<std::string_view> fields);
// The fields point into `message`. One that is cut short is left out.
std::vector<std::string_view> Unpack(std::string_view message);

// A number, an enumerator or a plain struct as a field.
template <typename T>
std::string_view AsField(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(T)};
}
template <typename T>
T FromField(std::string_view field) {
  T value;
  field.copy(reinterpret_cast<char*>(&value), sizeof(T));
  return value;
}

}  // namespace passdiff::fuzz
