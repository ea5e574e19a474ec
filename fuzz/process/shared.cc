#include "fuzz/process/shared.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace passdiff::fuzz {

void* MapShared(size_t bytes) {
  void* memory = mmap(nullptr, bytes + 1, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map shared memory");
  }
  return memory;
}

void UnmapShared(void* memory, size_t bytes) { munmap(memory, bytes + 1); }

bool SharedLog::Append(std::string_view record) {
  const uint64_t offset = header_->used_bytes.fetch_add(record.size());
  if (offset + record.size() > bytes_.span().size()) return false;
  record.copy(&bytes_[offset], record.size());
  // One exchange both claims a position and fills it, so the list never has a gap.
  for (size_t index = size(); index < records_.span().size(); ++index) {
    uint64_t free = 0;
    if (!records_[index].compare_exchange_strong(free, offset << 32 | record.size())) continue;
    header_->at_least = index + 1;
    return true;
  }
  return false;
}

std::string_view SharedLog::operator[](size_t index) const {
  if (index >= records_.span().size()) return {};
  const uint64_t record = records_[index];
  return {&bytes_[record >> 32], record & UINT32_MAX};
}

size_t SharedLog::size() const {
  size_t count = header_->at_least;
  while (!(*this)[count].empty()) ++count;
  return count;
}

void SharedLog::Discard(size_t count) {
  size_t total = 0;
  size_t end = 0;
  for (const uint64_t record : records_.span().first(count)) {
    total += record & UINT32_MAX;
    end = std::max(end, (record >> 32) + (record & UINT32_MAX));
  }
  if (total == end) madvise(&bytes_[0], end - end % getpagesize(), MADV_REMOVE);
}

SharedCounts::Cell* SharedCounts::Find(uint64_t key) const {
  const size_t size = cells_.span().size();
  for (size_t probe = 0; probe < size; ++probe) {
    Cell& cell = cells_[(key / 2 + probe) % size];
    if (const uint64_t held = cell.key; held == 0 || held == (key | 1)) return &cell;
  }
  return nullptr;
}

bool SharedCounts::Add(uint64_t key) {
  while (Cell* cell = Find(key)) {
    uint64_t held = 0;
    const bool first = cell->key.compare_exchange_strong(held, key | 1);
    if (!first && held != (key | 1)) continue;
    ++cell->count;
    return first;
  }
  return false;
}

uint64_t SharedCounts::operator[](uint64_t key) const {
  const Cell* cell = Find(key);
  return cell == nullptr ? 0 : cell->count.load();
}

}  // namespace passdiff::fuzz
