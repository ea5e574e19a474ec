// The versioned binary form of a case, which the engines store.
#pragma once

#include <string>
#include <string_view>

#include "ir/case.h"

namespace passdiff::ir {

// Replaces `bytes` with the encoding of a case that verifies.
void Encode(const Case& test_case, std::string& bytes);

// Whether the bytes start as an encoded case of any version does.
bool IsEncodedCase(std::string_view bytes);

// Decodes into `test_case`, whose storage it reuses, and verifies. Safe on any bytes: damage or a
// newer version throws InputError.
void Decode(std::string_view bytes, Case& test_case);

// Makes the checksum at the end fit the bytes before it, so that tests of the decoder get past it.
void RepairChecksum(std::string& bytes);

}  // namespace passdiff::ir
