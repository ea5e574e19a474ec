// A compiler whose passes work on passdiff's own IR.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "passes/compiler.h"

namespace passdiff::passes {

// Load and ReadBack are copies, and the oracle's verifier is the validator.
class IrCompiler final : public Compiler {
 public:
  // The names of `passes` start with `name` and a colon.
  IrCompiler(std::string_view name, std::vector<Pass> passes)
      : name_(name), passes_(std::move(passes)) {}

  // The shader that a row's `run` edits.
  static ir::Shader& ShaderOf(Compiler& compiler) {
    return static_cast<IrCompiler&>(compiler).shader_;
  }

  std::string_view name() const override { return name_; }
  std::string version() const override { return "1"; }
  std::span<const Pass> passes() const override { return passes_; }

  Status Load(const ir::Shader& shader) override;
  Status Run(const Step& step, bool& progress) override;
  Status ReadBack(ir::Shader& shader) override;
  std::string Print() override;

 private:
  std::string name_;
  std::vector<Pass> passes_;
  ir::Shader shader_;
};

// The `run` of a row whose pass has no parameters.
template <bool (*Function)(ir::Shader&)>
bool RunOnIr(Compiler& compiler, const Arguments& /*arguments*/) {
  return Function(IrCompiler::ShaderOf(compiler));
}

}  // namespace passdiff::passes
