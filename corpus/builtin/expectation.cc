#include "corpus/builtin/expectation.h"

#include <algorithm>
#include <filesystem>

#include "ir/input_error.h"
#include "ir/text.h"
#include "passes/pipeline.h"
#include "passes/registry.h"

namespace passdiff::corpus {

std::vector<std::string> BuiltinTestFiles() {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("corpus/builtin")) {
    if (entry.path().extension() == ".sir") files.push_back(entry.path().string());
  }
  std::ranges::sort(files);
  return files;
}

std::string ActualResult(const ir::Case& test_case) {
  std::vector<passes::OpenStep> steps;
  passes::Bind(test_case.pipeline, steps);
  passes::Compiler& compiler = *passes::FindCompiler("builtin");
  compiler.Load(test_case.shader);
  bool changed = false;
  for (const passes::OpenStep& open : steps) {
    bool progress = false;
    if (const passes::Status problem = compiler.Run(open.step, progress)) {
      throw ir::InputError(problem->site);
    }
    changed |= progress;
  }
  return changed ? compiler.Print() : std::string(kUnchanged);
}

}  // namespace passdiff::corpus
