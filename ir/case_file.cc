#include "ir/case_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "ir/binary.h"
#include "ir/input_error.h"
#include "ir/limits.h"
#include "ir/text.h"

namespace passdiff::ir {
namespace {

class OpenFile {
 public:
  OpenFile(const std::string& path, int flags)
      : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (is_open()) close(descriptor_);
  }

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

  bool Write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()));
      if (count < 0) return false;
      bytes.remove_prefix(static_cast<size_t>(count));
    }
    return true;
  }

 private:
  int descriptor_;
};

[[noreturn]] void Fail(std::string_view action, const std::string& path, int error) {
  throw InputError(fmt::format("cannot {} {}: {}", action, path, std::strerror(error)));
}

void CheckSize(const std::string& path, uint64_t size) {
  if (size <= kMaxFileBytes) return;
  throw InputError(
      fmt::format("{}: the file is larger than the limit of {} MB", path, kMaxFileBytes >> 20));
}

// Standard output or error, if that is redirected to this file; else null.
std::FILE* StreamInto(const struct stat& file) {
  for (std::FILE* stream : {stdout, stderr}) {
    struct stat status = {};
    if (fstat(fileno(stream), &status) == 0 && status.st_dev == file.st_dev &&
        status.st_ino == file.st_ino) {
      return stream;
    }
  }
  return nullptr;
}

}  // namespace

std::string ReadFile(const std::string& path) {
  const OpenFile file(path == "-" ? "/dev/stdin" : path, O_RDONLY);
  struct stat status = {};
  if (!file.is_open() || fstat(file.descriptor(), &status) != 0) Fail("read", path, errno);
  CheckSize(path, static_cast<uint64_t>(status.st_size));
  std::string bytes;
  bytes.reserve(static_cast<size_t>(status.st_size));
  std::array<char, 1 << 16> chunk;
  while (true) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.descriptor(), chunk.data(), chunk.size()));
    if (count < 0) Fail("read", path, errno);
    if (count == 0) return bytes;
    CheckSize(path, bytes.size() + static_cast<size_t>(count));
    bytes.append(chunk.data(), static_cast<size_t>(count));
  }
}

Case CaseFromBytes(std::string_view bytes, std::string_view file_name) {
  if (!IsEncodedCase(bytes)) return Parse(bytes, file_name);
  Case test_case;
  try {
    Decode(bytes, test_case);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file_name, error.what()));
  }
  return test_case;
}

Case ReadCase(const std::string& path) { return CaseFromBytes(ReadFile(path), path); }

void WriteFileAtomically(const std::string& path, std::string_view bytes, Flush flush) {
  struct stat status = {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    const OpenFile device(path, O_WRONLY);
    if (!device.is_open() || !device.Write(bytes)) Fail("write", path, errno);
    return;
  }
  // Replacing the file behind /dev/stdout would lose all else that is printed there.
  if (std::FILE* stream = exists ? StreamInto(status) : nullptr) {
    const size_t written = bytes.empty() ? 0 : std::fwrite(bytes.data(), 1, bytes.size(), stream);
    if (written != bytes.size() || std::fflush(stream) != 0) Fail("write", path, errno);
    return;
  }
  std::array<char, PATH_MAX> resolved;
  const std::string target =
      realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : path;
  const std::string temporary = fmt::format("{}.{}.tmp", target, gettid());
  const OpenFile file(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  if (file.is_open() && (!exists || fchmod(file.descriptor(), status.st_mode & 0777) == 0) &&
      file.Write(bytes) && (flush == Flush::kNo || fsync(file.descriptor()) == 0) &&
      std::rename(temporary.c_str(), target.c_str()) == 0) {
    return;
  }
  const int error = errno;
  unlink(temporary.c_str());
  Fail("write", path, error);
}

}  // namespace passdiff::ir
