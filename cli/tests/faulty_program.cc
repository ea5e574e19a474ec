// passdiff with a compiler whose passes go wrong in each way that the commands must survive.
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <cstdlib>

#include "cli/program.h"
#include "docs/example/forward_stores.h"
#include "passes/ir_compiler.h"
#include "passes/registry.h"

namespace passdiff {
namespace {

using passes::RunOnIr;

bool IsUnlucky(const ir::Shader& shader) { return shader.variables.size() % 8 == 3; }

bool Miscompile(ir::Shader& shader) {
  return std::getenv("FAULTY_IS_MENDED") != nullptr ? example::ForwardWholeStores(shader)
                                                    : example::ForwardStores(shader);
}

bool Segfault(ir::Shader& shader) {
  if (IsUnlucky(shader)) std::raise(SIGSEGV);
  return example::ForwardWholeStores(shader);
}

bool Assert(ir::Shader& shader) {
  assert(!IsUnlucky(shader) && "<script>|`");
  return example::ForwardWholeStores(shader);
}

// No guard catches this.
bool Exit(ir::Shader& shader) {
  if (IsUnlucky(shader)) _exit(7);
  return example::ForwardWholeStores(shader);
}

bool Idle(ir::Shader& /*shader*/) { return false; }

passes::Pass Row(std::string_view name, decltype(passes::Pass::run) run) {
  using enum passes::Feature;
  return {.name = name, .likes = {kRedundancy, kMaskedStores, kPartialStores}, .run = run};
}

}  // namespace

passes::Compiler& FaultyCompiler() {
  static passes::IrCompiler compiler(
      "faulty", {Row("faulty:miscompile", RunOnIr<Miscompile>),
                 Row("faulty:segfault", RunOnIr<Segfault>), Row("faulty:assert", RunOnIr<Assert>),
                 Row("faulty:exit", RunOnIr<Exit>), Row("faulty:idle", RunOnIr<Idle>)});
  return compiler;
}

}  // namespace passdiff

int main(int argc, char** argv) {
  passdiff::passes::AddCompiler(passdiff::FaultyCompiler());
  return passdiff::cli::Main(argc, argv);
}
