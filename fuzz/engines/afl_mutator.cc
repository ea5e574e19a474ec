// The custom mutator for those who run afl-fuzz themselves.
#include <algorithm>

#include "fuzz/engines/standalone.h"
#include "fuzz/random.h"

using passdiff::fuzz::Random;

extern "C" {

void* afl_custom_init(void* /*afl*/, unsigned seed) { return new Random(seed); }

size_t afl_custom_fuzz(Random* random, const char* parent, size_t parent_size, const char** out,
                       const char* other, size_t other_size, size_t max_size) {
  const std::string_view bytes = passdiff::fuzz::StandaloneBreeder().Breed(
      random->Bits(), {parent, parent_size}, {other, other_size});
  *out = bytes.data();
  return std::min(bytes.size(), max_size);
}

void afl_custom_deinit(Random* random) { delete random; }

}  // extern "C"
