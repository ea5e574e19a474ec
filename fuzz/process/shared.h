// Memory that a process shares with those that it forks later. Nothing here takes a lock, so a
// process may be killed at any moment without harm to the others.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace passdiff::fuzz {

// Zeroed memory, whose pages cost nothing until they are touched. Throws std::system_error.
void* MapShared(size_t bytes);
void UnmapShared(void* memory, size_t bytes);

// The elements start as zero bytes: no constructor runs.
template <typename T>
class SharedArray {
 public:
  explicit SharedArray(size_t size)
      : elements_(static_cast<T*>(MapShared(size * sizeof(T))), size) {}
  ~SharedArray() { UnmapShared(elements_.data(), elements_.size_bytes()); }
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;

  std::span<T> span() const { return elements_; }
  T& operator[](size_t index) const { return elements_[index]; }
  T* operator->() const { return elements_.data(); }

 private:
  std::span<T> elements_;
};

// A list of records that only grows.
class SharedLog {
 public:
  SharedLog(size_t max_records, size_t max_bytes) : records_(max_records), bytes_(max_bytes) {}

  // False if it is full. A record is not empty.
  bool Append(std::string_view record);
  // Empty past the end.
  std::string_view operator[](size_t index) const;
  size_t size() const;
  // Frees the memory of the first `count` records, which no process may read again. It does
  // nothing while a later record lies among them.
  void Discard(size_t count);

 private:
  struct Header {
    std::atomic<uint64_t> used_bytes;
    std::atomic<size_t> at_least;  // So many records are there for certain.
  };

  SharedArray<Header> header_{1};
  SharedArray<std::atomic<uint64_t>> records_;  // The offset above the size, in 32 bits each.
  SharedArray<char> bytes_;
};

// How often each of a bounded number of keys has occurred.
class SharedCounts {
 public:
  explicit SharedCounts(size_t max_keys) : cells_(max_keys) {}

  // True for the one call that brings a key in. A key that finds no room is not counted.
  bool Add(uint64_t key);
  uint64_t operator[](uint64_t key) const;

 private:
  struct Cell {
    std::atomic<uint64_t> key;  // Odd, so that 0 is a free cell.
    std::atomic<uint64_t> count;
  };

  // The key's cell, or the free one where it belongs, or null.
  Cell* Find(uint64_t key) const;

  SharedArray<Cell> cells_;
};

}  // namespace passdiff::fuzz
