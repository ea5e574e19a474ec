#include "cli/load.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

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

}  // namespace

std::vector<LoadedCase> LoadCases(const std::string& path,
                                  std::span<const ir::Specialization> constants) {
  const std::string bytes = ir::ReadFile(path);
  if (passes::spirv::FormatOf(path, bytes)) {
    return passes::spirv::ReadShaderFile(path, bytes, constants);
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
