#include "fuzz/triage/entry.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "corpus/known_files.h"
#include "ir/case_file.h"
#include "ir/input_error.h"
#include "passes/registry.h"
#include "passes/sanitizers.h"

namespace passdiff::fuzz {
namespace {

std::string NameOfFile(std::string_view path) { return std::filesystem::path(path).stem(); }

}  // namespace

std::vector<std::string> Entry::Notes(std::string_view key) const {
  std::vector<std::string> values;
  for (const ir::KeyValue& note : test_case.notes) {
    if (note.key == key) values.push_back(note.value);
  }
  return values;
}

bool Entry::HasNote(std::string_view key, std::string_view value) const {
  return std::ranges::count(Notes(key), value) != 0;
}

std::string Entry::CauseName() const {
  const std::vector<std::string> others = Notes(kSameAsNote);
  return others.empty() ? name : others.front();
}

std::vector<Traits> Entry::StatedTraits() const {
  std::vector<Traits> sets;
  for (const std::string& text : Notes(kTraitsNote)) {
    const std::optional<Traits> traits = ParseTraits(text);
    if (!traits) throw ir::InputError(fmt::format("{}: unknown trait in '{}'", name, text));
    sets.push_back(*traits);
  }
  return sets;
}

bool Entry::IsShownBy(const Report& report) const {
  if (!report.failed()) return false;
  const std::vector<std::string> failures = Notes(kFailureNote);
  if (failures.empty() || HasNote(kFailureNote, FailureNote(report))) return true;
  // A sanitizer catches a bad access before it has its usual effect, and its heap changes which
  // check notices stale memory first.
  if (passes::kSanitized && report.kind != FailureKind::kMiscompile) return true;
  // Other versions word their messages differently.
  const std::string_view kind = ir::NameOf(report.kind);
  return !HasNote(kFailsNote, FailsNote(report.pass)) &&
         std::ranges::any_of(failures,
                             [&](const std::string& failure) { return failure.starts_with(kind); });
}

std::string FailureNote(const Report& report) {
  return fmt::format("{}: {}", ir::NameOf(report.kind), report.site);
}

std::string FailsNote(std::string_view pass) {
  const passes::Compiler& compiler = passes::CompilerOf(passes::PassNamed(pass));
  return fmt::format("{} {}", compiler.name(), compiler.version());
}

std::vector<std::string> ListEntryFiles(const std::string& folder) {
  std::vector<std::string> paths;
  try {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (file.path().extension() == ".sir" && !file.is_directory()) paths.push_back(file.path());
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw ir::InputError(
        fmt::format("cannot read the folder {}: {}", folder, error.code().message()));
  }
  std::ranges::sort(paths);
  return paths;
}

Entry ReadEntry(const std::string& path) { return {NameOfFile(path), ir::ReadCase(path)}; }

std::vector<Entry> ReadKnownEntries(std::span<const std::string> folders) {
  std::vector<Entry> entries;
  constexpr std::string_view kNone = "none";
  if (std::ranges::count(folders, kNone) == 0) {
    for (const auto& [path, text] : corpus::KnownFiles()) {
      entries.push_back({NameOfFile(path), ir::CaseFromBytes(text, path)});
    }
  }
  for (const std::string& folder : folders) {
    if (folder == kNone) continue;
    for (const std::string& path : ListEntryFiles(folder)) entries.push_back(ReadEntry(path));
  }
  // A mistyped trait is refused now, and not when a failure first needs the entry.
  for (const Entry& entry : entries) entry.StatedTraits();
  return entries;
}

}  // namespace passdiff::fuzz
