#include "passes/ir_compiler.h"

#include <memory>

#include "ir/text.h"
#include "passes/trap.h"

namespace passdiff::passes {

Status IrCompiler::Load(const ir::Shader& shader) {
  shader_ = shader;
  return std::nullopt;
}

Status IrCompiler::Run(const Step& step, bool& progress) {
  Status status = Guard([&] { progress = step.pass->run(*this, step.arguments); }, verbose());
  // A jump out of a pass can leave a container half updated, so the shader is dropped, not freed.
  if (status && status->taints) std::construct_at(&shader_);
  return status;
}

Status IrCompiler::ReadBack(ir::Shader& shader) {
  shader = shader_;
  return std::nullopt;
}

std::string IrCompiler::Print() { return ir::Print(shader_); }

}  // namespace passdiff::passes
