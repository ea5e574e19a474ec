// The largest inputs that passdiff accepts. Each lies above what real shaders reach.
#pragma once

#include <cstdint>

namespace passdiff::ir {

inline constexpr uint64_t kMaxFileBytes = 512U << 20;
inline constexpr uint32_t kMaxInstructions = 4'000'000;  // In all functions together.
inline constexpr uint32_t kMaxBlockNesting = 256;        // Ifs and loops inside each other.
inline constexpr uint32_t kMaxCallDepth = 64;
inline constexpr uint32_t kMaxTypes = 16'384;
inline constexpr uint32_t kMaxTypeNesting = 64;
inline constexpr uint32_t kMaxTypeBytes = 128U << 20;
inline constexpr uint32_t kMaxMemoryBytes = 256U << 20;  // All variables together.
inline constexpr uint32_t kMaxComponents = 16;
inline constexpr int32_t kMaxLocation = 65'535;
inline constexpr uint32_t kMaxInputs = 256;  // Input vectors in one case.
inline constexpr uint32_t kMaxPipelineLength = 256;

}  // namespace passdiff::ir
