#include "passes/ir_compiler.h"

#include <memory>

#include "ir/limits.h"
#include "ir/text.h"
#include "passes/trap.h"

namespace passdiff::passes {
namespace {

size_t CountBodies(const ir::Shader& shader) {
  size_t count = 0;
  for (const ir::Function& function : shader.functions) count += function.body.size();
  return count;
}

}  // namespace

Status IrCompiler::Load(const ir::Shader& shader) {
  shader_ = shader;
  return std::nullopt;
}

Status IrCompiler::Run(const Step& step, bool& progress) {
  Status status = Guard([&] { progress = step.pass->run(*this, step.arguments); }, verbose(),
                        BudgetFor(shader_));
  // A jump out of a pass can leave a container half updated, so the shader is dropped, not freed.
  if (status && status->taints) std::construct_at(&shader_);
  if (!status && CountBodies(shader_) > ir::kMaxInstructions) {
    return Problem{.kind = Problem::Kind::kUnsupported,
                   .site = "the pass's result has more instructions than a shader may have"};
  }
  return status;
}

Status IrCompiler::ReadBack(ir::Shader& shader) {
  shader = shader_;
  return std::nullopt;
}

std::string IrCompiler::Print() { return ir::Print(shader_); }

}  // namespace passdiff::passes
