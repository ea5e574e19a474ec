// The cases that reached new coverage, which all workers and engines share.
#pragma once

#include <optional>
#include <string_view>

#include "fuzz/engines/coverage.h"
#include "fuzz/engines/limits.h"
#include "fuzz/process/shared.h"

namespace passdiff::fuzz {

struct CorpusEntry {
  std::string_view bytes;
  std::string_view counters;  // For RestoreCounters.
};

class Corpus {
 public:
  // Whether the counters hold anything new. If so, it takes their case as long as there is room.
  bool Offer(std::string_view bytes);
  // Nothing past the end.
  std::optional<CorpusEntry> operator[](size_t index) const;
  size_t size() const { return entries_.size(); }
  // Frees the first `count` entries, which no process may read again.
  void Discard(size_t count) { entries_.Discard(count); }

  Coverage& coverage() { return coverage_; }

 private:
  Coverage coverage_;
  SharedLog entries_{/*max_records=*/1 << 15, /*max_bytes=*/96 << 20};
};

}  // namespace passdiff::fuzz
