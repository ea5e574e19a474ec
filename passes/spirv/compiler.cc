#include "passes/spirv/compiler.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "passes/spirv/export/export.h"
#include "passes/spirv/import.h"
#include "passes/spirv/pass_table.h"
#include "passes/spirv/pool.h"
#include "passes/spirv/tools.h"
#include "passes/trap.h"

namespace passdiff::passes::spirv {
namespace {

// A message's first line without the ids, names and numbers that differ from case to case.
std::string WithoutParticulars(std::string_view message) {
  std::string site;
  int brackets = 0;
  for (const char c : message.substr(0, message.find('\n'))) {
    if (c == '[') ++brackets;
    if (brackets == 0 && std::isdigit(static_cast<unsigned char>(c)) == 0) {
      site += c;
    } else if (!site.ends_with('N')) {
      site += 'N';
    }
    if (c == ']' && brackets > 0) --brackets;
  }
  return site;
}

// A value of the wrong type is reported by whichever instruction happens to use it, each in words
// of its own. They are one site.
std::string SiteOfError(std::string_view message) {
  const std::string line = WithoutParticulars(message);
  const auto has = [&](std::string_view text) { return line.find(text) != line.npos; };
  const bool is_mismatch =
      (has("type") || has("Type")) && (has("match") || has("same") || has("Expected"));
  return "spirv-val: " + (is_mismatch ? "an operand has the wrong type" : line);
}

class SpirvOpt : public Compiler {
 public:
  std::string_view name() const override { return "spirv"; }
  std::string version() const override { return ToolsVersion(); }
  std::span<const Pass> passes() const override { return PassTable(); }
  Features features() const override { return kExportableFeatures; }
  bool has_idioms() const override { return true; }
  bool progress_is_exact() const override { return true; }

  Status Load(const ir::Shader& shader) override {
    return LoadExport(shader, 0, /*validates=*/true);
  }
  Status LoadCase(const ir::Case& test_case) override {
    return LoadForm(test_case, /*validates_export=*/true);
  }
  Status LoadUnvalidated(const ir::Case& test_case) override {
    return LoadForm(test_case, /*validates_export=*/false);
  }

  Status Run(const Step& step, bool& progress) override {
    const PoolScope pool;
    Status status = Transform(FlagOf(step), progress);
    // Invalid output is kept, for Print.
    if (progress) std::swap(form_.module, output_);
    return status;
  }

  Status ReadBack(ir::Shader& shader) override {
    const PoolScope pool;
    return Import(form_, stage_, verbose(), shader);
  }

  std::string Print() override { return Disassemble(form_.module); }

 private:
  void Start(const ir::Shader& shader) {
    stage_ = shader.stage;
    budget_ = BudgetFor(shader);
  }

  // A stored module comes from a file and may hold any words, so it is always validated.
  Status LoadForm(const ir::Case& test_case, bool validates_export) {
    if (!test_case.spirv.HasModuleFor(test_case.shader)) {
      return LoadExport(test_case.shader, test_case.spirv.idioms, validates_export);
    }
    const PoolScope pool;
    Start(test_case.shader);
    form_ = test_case.spirv;
    return Check(form_.module);
  }

  Status LoadExport(const ir::Shader& shader, uint32_t idioms, bool validates) {
    const PoolScope pool;
    Start(shader);
    try {
      form_ = {.module = Export(shader, idioms), .entry_point = kExportedEntryPoint};
    } catch (const Inexpressible& what) {
      return Problem{.kind = Problem::Kind::kUnsupported,
                     .site = std::string("SPIR-V has no form for ") + what.what()};
    }
    return validates ? Check(form_.module) : std::nullopt;
  }

  Status Check(const Words& module) const {
    std::optional<std::string> error;
    if (Status crash = Guard([&] { error = Validate(module, verbose()); }, verbose(), budget_)) {
      crash->kind = Problem::Kind::kInvalidIr;
      return crash;
    }
    if (!error) return std::nullopt;
    return Problem{
        .kind = Problem::Kind::kInvalidIr, .site = SiteOfError(*error), .detail = *error};
  }

  Status Transform(const std::string& flag, bool& progress) {
    progress = false;
    std::optional<std::string> refusal;
    if (Status crash =
            Guard([&] { refusal = Optimize(form_.module, flag, output_); }, verbose(), budget_)) {
      return crash;
    }
    // It has said that it cannot do this module, and has written nothing.
    if (refusal) {
      return Problem{.kind = Problem::Kind::kUnsupported,
                     .site = "spirv-opt gives up: " + WithoutParticulars(*refusal)};
    }
    // A pass may take ids and use none.
    progress = !std::ranges::equal(std::span(output_).subspan(kHeaderWords),
                                   std::span(form_.module).subspan(kHeaderWords));
    return progress ? Check(output_) : std::nullopt;
  }

  ir::SpirvForm form_;
  Words output_;
  ir::Stage stage_ = ir::Stage::kCompute;
  Budget budget_;
};

}  // namespace

Compiler& SpirvCompiler() {
  static SpirvOpt compiler;
  return compiler;
}

}  // namespace passdiff::passes::spirv
