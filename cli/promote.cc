// `promote`: adds a case to the corpus.
#include "fuzz/triage/promote.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>

#include "cli/commands.h"
#include "cli/load.h"
#include "cli/output.h"
#include "cli/pass_option.h"
#include "ir/input_error.h"
#include "ir/text.h"

namespace passdiff::cli {
namespace {

std::filesystem::path CorpusFolder(const Arguments& arguments) {
  if (arguments.Has("--corpus")) return arguments.Text("--corpus");
  if (const char* checkout = std::getenv("PASSDIFF_CORPUS")) return checkout;
  throw ir::InputError("an installed passdiff has no corpus of its own: give one with --corpus");
}

ExitStatus Promote(const Arguments& arguments) {
  const std::string file = arguments.Text("FILE");
  const std::string name = arguments.Text("--name");
  if (!std::ranges::all_of(
          name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; })) {
    throw ir::InputError("--name may have only letters, digits, '_' and '-'");
  }
  ir::Case test_case = LoadCase(file);
  fuzz::Checker checker;
  ApplyPassOption(arguments, checker, test_case);
  for (const std::string& line : arguments.List("--cause"))
    test_case.notes.push_back({std::string(fuzz::kCauseNote), line});

  // The folder may be the corpus, or one of its two.
  std::filesystem::path folder = (CorpusFolder(arguments) / "").parent_path();
  const std::optional<fuzz::Shelf> named = ir::FromName<fuzz::Shelf>(folder.filename().string());
  const fuzz::Shelf shelf =
      arguments.Has("--known") ? fuzz::Shelf::kKnown : named.value_or(fuzz::Shelf::kRegressions);
  if (named != shelf) folder /= ir::NameOf(shelf);

  const fuzz::Promotion promotion =
      fuzz::Promote(checker, std::move(test_case), shelf, folder, name);
  if (arguments.json()) {
    PrintJsonFields({{"file", promotion.path},
                     {"folder", ir::NameOf(shelf)},
                     {"verdict", promotion.fails ? "failed" : "ok"}});
    return ExitStatus::kOk;
  }
  fmt::print("{} {}\n", promotion.is_new ? "Added" : "Already there:", promotion.path);
  if (promotion.fails && shelf == fuzz::Shelf::kRegressions) {
    fmt::print(
        "Its test is red until the bug is fixed. For an upstream bug that stays open, use "
        "--known.\n");
  }
  return ExitStatus::kOk;
}

}  // namespace

Command PromoteCommand() {
  using enum Option::Count;
  return {"promote",
          "Add a case to the regression corpus, reduced if it fails and is large",
          {{"FILE", kRequired, "", "A case, a shader or an engine's crash file"},
           {"--corpus", kOptional, "DIR", "The corpus (default: the checkout's)"},
           {"--known", kFlag, "", "It is an open bug, which must still fail, and excuses findings"},
           kPassOption,
           {"--name", kOptional, "NAME", "The file's name (default: the finding's id)"},
           {"--cause", kAny, "TEXT", "A line on what the bug is"}},
          Promote};
}

}  // namespace passdiff::cli
