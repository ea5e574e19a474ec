// Defines the mutator hooks of libFuzzer. A program that links them defines MutateForLibFuzzer.
#pragma once

#include <cstdint>
#include <string_view>

namespace passdiff::fuzz {

// The result stays valid until the next call. `other` is empty unless libFuzzer asks for crossover.
std::string_view MutateForLibFuzzer(uint32_t seed, std::string_view parent, std::string_view other);

inline std::string_view AsBytes(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace passdiff::fuzz
