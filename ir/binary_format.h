// What the encoder and the decoder agree on. A case is the magic bytes, the version, the shader,
// the pipeline, the inputs, the notes, the SPIR-V form and a checksum. Numbers take seven bits a
// byte, low bits first, and lists start with their length. An instruction holds what its row in the
// opcode table says it has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ir/instruction.h"

namespace passdiff::ir {

inline constexpr std::string_view kBinaryMagic = "\x89SIR";
inline constexpr uint32_t kBinaryVersion = 1;

// Damage that still decodes could turn a sound case into one that breaks its promises.
inline constexpr size_t kChecksumBytes = 4;
uint32_t ChecksumOf(std::string_view bytes);

// A swizzle is stored as its difference from this, so most take one byte.
inline constexpr uint64_t kIdentitySwizzle = Swizzle().packed();

}  // namespace passdiff::ir
