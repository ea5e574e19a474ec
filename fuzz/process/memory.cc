#include "fuzz/process/memory.h"

#include <dirent.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace passdiff::fuzz {
namespace {

// The number after `label` in a file of /proc, or 0 if the process has ended.
uint64_t ReadField(uint64_t process, std::string_view file, std::string_view label) {
  std::ifstream lines(fmt::format("/proc/{}/{}", process, file));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(label)) return std::strtoull(&line[label.size()], nullptr, 10);
  }
  return 0;
}

std::multimap<uint64_t, uint64_t> ChildrenByParent() {
  std::multimap<uint64_t, uint64_t> children;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc"), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const uint64_t process = std::strtoull(entry->d_name, nullptr, 10);
    if (process != 0) children.emplace(ReadField(process, "status", "PPid:"), process);
  }
  return children;
}

}  // namespace

uint64_t MemoryOfProcessTree() {
  std::multimap<uint64_t, uint64_t> children = ChildrenByParent();
  std::vector<uint64_t> tree = {static_cast<uint64_t>(getpid())};
  uint64_t kilobytes = 0;
  for (size_t i = 0; i < tree.size(); ++i) {
    kilobytes += ReadField(tree[i], "smaps_rollup", "Pss:");
    while (const auto child = children.extract(tree[i])) tree.push_back(child.mapped());
  }
  return kilobytes << 10;
}

}  // namespace passdiff::fuzz
