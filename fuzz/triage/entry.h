// The entries of the corpus: cases whose notes say which bug they show. docs/triage.md lists them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/isolate/checker.h"
#include "fuzz/triage/traits.h"
#include "ir/case.h"

namespace passdiff::fuzz {

inline constexpr std::string_view kCauseNote = "cause";
inline constexpr std::string_view kFailureNote = "failure";  // `KIND: SITE`.
inline constexpr std::string_view kFailsNote = "fails";      // `mesa 26.1.6`.
inline constexpr std::string_view kNeedsNote = "needs";      // `sanitizer`.
inline constexpr std::string_view kTraitsNote = "traits";    // `copy+private`.
inline constexpr std::string_view kSameAsNote = "same-as";   // The entry that has the cause.

struct Entry {
  std::string name;  // Its file's, without folder and extension.
  ir::Case test_case;

  std::vector<std::string> Notes(std::string_view key) const;
  bool HasNote(std::string_view key, std::string_view value) const;
  // The name of the entry that describes its cause.
  std::string CauseName() const;

  // The sets of traits, any one of which sets off the bug, if the entry states them. Throws
  // InputError for a name that is no trait's.
  std::vector<Traits> StatedTraits() const;

  // Whether the failure is the one that the entry is about, and not another bug's on its case.
  bool IsShownBy(const Report& report) const;
};

// The values of the notes for a failure in this build.
std::string FailureNote(const Report& report);
std::string FailsNote(std::string_view pass);

// The `.sir` files in a folder and below it, sorted.
std::vector<std::string> ListEntryFiles(const std::string& folder);
Entry ReadEntry(const std::string& path);

// Those of corpus/known, which are built in, and those of the folders. The folder `none` leaves out
// the former. Throws InputError.
std::vector<Entry> ReadKnownEntries(std::span<const std::string> folders);

}  // namespace passdiff::fuzz
