#include "fuzz/engines/libfuzzer_hooks.h"

using passdiff::fuzz::AsBytes;
using passdiff::fuzz::MutateForLibFuzzer;

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  return MutateForLibFuzzer(seed, AsBytes(data, size), {})
      .copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* other,
                                            size_t other_size, uint8_t* out, size_t max_size,
                                            unsigned seed) {
  return MutateForLibFuzzer(seed, AsBytes(data, size), AsBytes(other, other_size))
      .copy(reinterpret_cast<char*>(out), max_size);
}
