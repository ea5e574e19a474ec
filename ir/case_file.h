// Files on disk. Each failure throws InputError with the path and the cause.
#pragma once

#include <string>
#include <string_view>

#include "ir/case.h"

namespace passdiff::ir {

// Reads a file or a pipe of at most kMaxFileBytes.
std::string ReadFile(const std::string& path);

// Parses or decodes, as the content calls for.
Case CaseFromBytes(std::string_view bytes, std::string_view file_name);
Case ReadCase(const std::string& path);

// Waiting for the disk makes a file last through a power cut too, and takes milliseconds.
enum class Flush : bool { kNo, kToDisk };

// Whatever happens, `path` holds either what it held before or all of `bytes`. A symbolic link is
// followed, and a device or pipe such as /dev/stdout is written in place.
void WriteFileAtomically(const std::string& path, std::string_view bytes,
                         Flush flush = Flush::kToDisk);

}  // namespace passdiff::ir
