#include "cli/affected.h"

#include <algorithm>
#include <initializer_list>
#include <sstream>

#include "ir/input_error.h"
#include "passes/registry.h"

namespace passdiff::cli {
namespace {

bool StartsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view one) { return text.starts_with(one); });
}

// By NIR's naming, also in a driver's folder. Any other file, such as nir_deref.c, may have helpers
// that every pass uses.
bool HoldsPasses(std::string_view file) {
  const std::string_view name = file.substr(file.rfind('/') + 1);
  const size_t start = name.find("nir_");
  return start != std::string_view::npos && !name.ends_with(".h") &&
         StartsWithAny(name.substr(start),
                       {"nir_opt_", "nir_lower_", "nir_split_", "nir_remove_", "nir_inline_"});
}

// Named as passes, but with helpers that the passes under test and their lowerings call.
bool HoldsHelpers(std::string_view file) {
  return StartsWithAny(file.substr(file.rfind('/') + 1),
                       {"nir_lower_explicit_io.", "nir_lower_io.",
                        "nir_lower_reg_intrinsics_to_ssa.", "nir_opt_remove_phis."});
}

bool IsBuiltIn(std::string_view file) {
  const bool is_directly_in_compiler = file.substr(0, file.rfind('/')) == "src/compiler";
  return file.find("/tests/") == std::string_view::npos &&
         (is_directly_in_compiler ||
          StartsWithAny(file, {"src/compiler/nir/", "src/util/", "src/c11/", "include/"}));
}

}  // namespace

Affected FindAffected(const std::string& changed) {
  const passes::Compiler* mesa = passes::FindCompiler("mesa");
  if (mesa == nullptr) throw ir::InputError("--changed needs Mesa, and this build has none");
  Affected affected;
  std::istringstream lines(changed);
  for (std::string file; std::getline(lines, file);) {
    if (file.ends_with('\r')) file.pop_back();
    bool is_covered = false;
    for (const passes::Pass& pass : mesa->passes()) {
      if (std::ranges::count(pass.files, file) == 0) continue;
      affected.targets.emplace(pass.name);
      is_covered = true;
    }
    if (HoldsPasses(file) && !is_covered) affected.not_covered.insert(file);
    if (IsBuiltIn(file) && (!HoldsPasses(file) || HoldsHelpers(file))) {
      affected.shared.insert(file);
    }
  }
  if (!affected.shared.empty()) affected.targets = {"mesa"};
  return affected;
}

}  // namespace passdiff::cli
