#include "cli/load.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "interp/interpreter.h"
#include "ir/binary.h"
#include "ir/case_file.h"
#include "ir/names.h"

namespace passdiff::cli {
namespace {

namespace fs = std::filesystem;

// The engines' files have no extension.
bool LooksLikeCase(const fs::path& file) {
  if (file.extension() == ".sir") return true;
  std::string start(16, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return ir::IsEncodedCase(start) || passes::spirv::FormatOf(file.native(), start);
}

std::vector<std::string> CasesBelow(const std::string& folder) {
  std::vector<std::string> files;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file() && LooksLikeCase(entry.path())) files.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw ir::InputError("cannot read all of " + folder + ": " + error.code().message());
  }
  std::ranges::sort(files);
  return files;
}

// Fills every buffer with words below `limit`, and makes runtime-sized ones long.
void GiveSmallWords(const ir::Shader& shader, uint32_t limit, ir::Input& input) {
  constexpr uint32_t kRuntimeWords = 1024;
  for (const ir::Variable& variable : shader.variables) {
    const ir::Decorations& decorations = variable.decorations;
    ir::Slot slot = {.set = decorations.set, .index = decorations.binding};
    if (variable.mode() == ir::Mode::kPushConstant) {
      slot = {.space = ir::Space::kPushConstants};
    } else if (variable.mode() != ir::Mode::kBuffer &&
               variable.mode() != ir::Mode::kUniformBuffer) {
      continue;
    }
    if (std::ranges::count(input.given, slot, &ir::SlotWords::slot) != 0) continue;
    const ir::SeededWords seeded(input.seed, slot);
    std::vector<uint32_t> words(shader.types[variable.type].size / 4 + kRuntimeWords);
    for (uint32_t i = 0; i < words.size(); ++i) words[i] = seeded[i] % limit;
    input.given.push_back({slot, std::move(words)});
  }
}

// A made-up word is often a loop's bound or an index far out of range. So a shader gets seeds on
// which it ends soon and stays defined, if it has any, and else small words.
void ChooseInputs(ir::Case& test_case) {
  constexpr uint32_t kRounds = 16;
  constexpr uint32_t kSmallLimits = 3;  // The last rounds have words below 3, 2 and 1.
  const uint64_t fuel = 200 * (uint64_t{test_case.shader.CountInstructions()} + 500);
  interp::Interpreter interpreter;
  ir::Inputs candidates;
  std::vector<ir::Input> chosen;
  for (uint32_t round = 0; round < kRounds && chosen.size() < ir::kDefaultInputCount; ++round) {
    ir::MakeUpInputs(round, candidates);
    if (round >= kRounds - kSmallLimits) {
      if (!chosen.empty()) break;
      for (ir::Input& input : candidates.vectors)
        GiveSmallWords(test_case.shader, kRounds - round, input);
    }
    const std::span<const interp::Outcome> outcomes =
        interpreter.RunReference(test_case.shader, candidates, {.fuel = fuel}).outcomes;
    for (size_t i = 0; i < outcomes.size() && chosen.size() < ir::kDefaultInputCount; ++i) {
      if (outcomes[i] == interp::Outcome::kConclusive) chosen.push_back(candidates.vectors[i]);
    }
  }
  if (!chosen.empty()) test_case.inputs.vectors = std::move(chosen);
}

}  // namespace

std::vector<LoadedCase> LoadCases(const std::string& path,
                                  std::span<const ir::Specialization> constants) {
  const std::string bytes = ir::ReadFile(path);
  if (passes::spirv::FormatOf(path, bytes)) {
    std::vector<LoadedCase> cases = passes::spirv::ReadShaderFile(path, bytes, constants);
    for (LoadedCase& loaded : cases) {
      if (loaded.unsupported.empty()) ChooseInputs(loaded.test_case);
    }
    return cases;
  }
  if (!constants.empty()) throw ir::InputError(path + ": a case has no specialisation constants");
  std::vector<LoadedCase> cases(1);
  cases[0].test_case = ir::CaseFromBytes(bytes, path);
  return cases;
}

ir::Case LoadCase(const std::string& path, const std::string& entry,
                  std::span<const ir::Specialization> constants) {
  std::string names;
  for (LoadedCase& loaded : LoadCases(path, constants)) {
    const bool is_supported = loaded.unsupported.empty();
    if (entry.empty() || entry == loaded.entry_point ||
        (is_supported && entry == ir::NameOf(loaded.test_case.shader.stage))) {
      if (is_supported) return std::move(loaded.test_case);
      throw ir::InputError(path + ": unsupported: " + loaded.unsupported);
    }
    names += (names.empty() ? "" : ", ") + loaded.entry_point;
  }
  throw ir::InputError(path + " has no entry point '" + entry + "'" +
                       (names.empty() ? "" : "; it has " + names));
}

std::vector<std::string> FindCases(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code error; !fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    const std::vector<std::string> below = CasesBelow(path);
    files.insert(files.end(), below.begin(), below.end());
  }
  if (files.empty()) throw ir::InputError("there is no case or shader in " + paths.front());
  return files;
}

}  // namespace passdiff::cli
