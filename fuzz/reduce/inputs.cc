// Reductions of the inputs, down to one vector whose few words are written out.
#include <algorithm>

#include "fuzz/reduce/reductions.h"

namespace passdiff::fuzz {
namespace {

// Keeps the elements whose opportunity is not taken. Returns whether any was.
template <typename Element>
bool DropElements(Draft& draft, const std::vector<Element>& all, std::vector<Element>& kept) {
  std::ranges::copy_if(all, std::back_inserter(kept),
                       [&](const Element&) { return !draft.Take(); });
  return kept.size() < all.size();
}

}  // namespace

void KeepOneInput(Draft& draft) {
  const std::vector<ir::Input>& vectors = draft.best().inputs.vectors;
  const std::optional<interp::Mismatch>& mismatch = draft.report().mismatch;
  if (vectors.size() <= 1) return;
  for (size_t i = 0; i < vectors.size(); ++i) {
    if ((!mismatch || mismatch->input == i) && draft.Take()) {
      draft.edited().inputs.vectors = {vectors[i]};
    }
  }
}

void DropAliases(Draft& draft) {
  std::vector<ir::Alias> kept;
  if (DropElements(draft, draft.best().inputs.aliases, kept)) draft.edited().inputs.aliases = kept;
}

// With zeros in place of the words that the seed makes up, or else with those words.
void DropSeed(Draft& draft) {
  const std::vector<ir::Input>& vectors = draft.best().inputs.vectors;
  if (vectors.size() != 1 || vectors[0].seed == 0) return;
  if (draft.Take()) draft.edited().inputs.vectors[0].seed = 0;
  if (draft.Take()) draft.edited().inputs.vectors[0] = {.given = draft.values().InputWords()};
}

void DropInputWords(Draft& draft) {
  const std::vector<ir::Input>& vectors = draft.best().inputs.vectors;
  if (vectors.size() != 1) return;
  for (size_t slot = 0; slot < vectors[0].given.size(); ++slot) {
    const std::vector<uint32_t>& words = vectors[0].given[slot].words;
    if (draft.Take()) {
      std::vector<ir::SlotWords>& given = draft.edited().inputs.vectors[0].given;
      given.erase(given.begin() + static_cast<ptrdiff_t>(slot));
    }
    for (size_t dropped = words.size() / 2; dropped != 0; dropped /= 2) {
      if (draft.Take())
        draft.edited().inputs.vectors[0].given[slot].words.resize(words.size() - dropped);
    }
  }
}

}  // namespace passdiff::fuzz
