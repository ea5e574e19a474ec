// A second opinion on the interpreter: a case runs on lavapipe too, and the two are compared.
#pragma once

#include <cstdint>
#include <string>

#include "bench/lavapipe/device.h"
#include "ir/case.h"

namespace passdiff::bench {

// Replaces `test_case` with a compute shader that SPIR-V can express, aimed at one of spirv-opt's
// passes.
void GenerateComputeCase(uint64_t seed, uint32_t size, ir::Case& test_case);

struct Opinion {
  enum class Kind : uint8_t { kAgrees, kTraced, kDisagrees, kSkipped };

  Kind kind = Kind::kAgrees;
  std::string reason;  // The first difference, the deviation, or why nothing was compared.
  uint64_t words = 0;  // The defined words that were compared and that the shader changed.
};

// Compares each word that the interpreter finds defined, for each conclusive input. `module` is
// the case's shader as SPIR-V.
Opinion CrossCheck(Device& device, const ir::Case& test_case, Words module);
// The same for the case's export. A difference that lavapipe's known deviations explain is traced.
Opinion CrossCheck(Device& device, const ir::Case& test_case);

}  // namespace passdiff::bench
