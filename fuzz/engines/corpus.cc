#include "fuzz/engines/corpus.h"

#include "fuzz/process/message.h"

namespace passdiff::fuzz {

bool Corpus::Offer(std::string_view bytes) {
  if (!coverage_.Add()) return false;
  if (bytes.size() <= kMaxEngineBytes) entries_.Append(Pack({bytes, SaveCounters()}));
  return true;
}

std::optional<CorpusEntry> Corpus::operator[](size_t index) const {
  const std::string_view entry = entries_[index];
  if (entry.empty()) return std::nullopt;
  const std::vector<std::string_view> fields = Unpack(entry);
  return CorpusEntry{fields[0], fields[1]};
}

}  // namespace passdiff::fuzz
