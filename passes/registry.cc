#include "passes/registry.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "ir/input_error.h"
#include "passes/linked_compilers.h"

namespace passdiff::passes {
namespace {

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t substituted = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({substituted, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string_view AfterColon(std::string_view name) { return name.substr(name.find(':') + 1); }

// A name with no compiler in front is compared with what follows each colon, and among equals the
// first compiler wins.
std::string_view NearestName(std::string_view name) {
  const bool has_compiler = name.find(':') != std::string_view::npos;
  std::string_view nearest;
  size_t least = SIZE_MAX;
  const auto consider = [&](std::string_view candidate) {
    const size_t distance = EditDistance(name, has_compiler ? candidate : AfterColon(candidate));
    if (distance >= least) return;
    least = distance;
    nearest = candidate;
  };
  for (const Compiler* compiler : Compilers()) {
    consider(compiler->name());
    for (const Pass& pass : compiler->passes()) consider(pass.name);
    for (const NamedPipeline& pipeline : compiler->pipelines()) consider(pipeline.name);
  }
  return nearest;
}

std::vector<Compiler*>& Registered() {
  static std::vector<Compiler*> compilers = LinkedCompilers();
  return compilers;
}

}  // namespace

std::span<Compiler* const> Compilers() { return Registered(); }

void AddCompiler(Compiler& compiler) {
  const Compiler* const namesake = FindCompiler(compiler.name());
  if (namesake == &compiler) return;
  if (namesake != nullptr) {
    throw ir::InputError("there are two compilers named '" + std::string(compiler.name()) + "'");
  }
  Registered().push_back(&compiler);
}

Compiler* FindCompiler(std::string_view name) {
  const auto found = std::ranges::find(Compilers(), name, &Compiler::name);
  return found == Compilers().end() ? nullptr : *found;
}

Compiler& CompilerOf(const Pass& pass) { return *FindCompiler(pass.compiler_name()); }

const Pass& PassNamed(std::string_view name) {
  const std::string_view prefix = name.substr(0, name.find(':'));
  if (const Compiler* compiler = FindCompiler(prefix)) {
    const auto found = std::ranges::find(compiler->passes(), name, &Pass::name);
    if (found != compiler->passes().end()) return *found;
  } else if (prefix == "mesa" || prefix == "spirv") {
    throw ir::InputError("'" + std::string(name) +
                         "' needs Mesa, and this is a build with PASSDIFF_MESA=none");
  }
  throw ir::InputError("unknown pass '" + std::string(name) + "'; did you mean '" +
                       std::string(NearestName(name.substr(0, 200))) + "'?");
}

}  // namespace passdiff::passes
