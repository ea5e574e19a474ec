#include "fuzz/reduce/detach.h"

#include "ir/rewriter.h"

namespace passdiff::fuzz {
namespace {

constexpr uint32_t kIdiomsTried = 24;

// Each gets its own value, a float near 1 if it has 32 bits, so that a mix-up still shows.
void ReplaceOpaqueOperations(ir::Shader& shader) {
  for (const ir::FunctionId function : shader.functions.ids()) {
    ir::Rewriter rewriter(shader, function);
    for (const ir::ValueId id : rewriter.old().body.ids()) {
      const ir::Instruction& in = rewriter.old()[id];
      if (in.op == ir::Op::kOpaque) {
        rewriter.Replace(id, rewriter.Splat(in.shape, 0x3f000001 + (id.index() % 256 << 16)));
      } else {
        rewriter.Keep(id);
      }
    }
    rewriter.Finish();
  }
  shader.opaque_names.clear();
}

}  // namespace

std::optional<ir::Case> Detach(const ir::Case& test_case,
                               const std::function<bool(const ir::Case&)>& fails) {
  ir::Case detached = test_case;
  detached.spirv = {};
  if (fails(detached)) return detached;
  ReplaceOpaqueOperations(detached.shader);
  for (; detached.spirv.idioms < kIdiomsTried; ++detached.spirv.idioms) {
    if (fails(detached)) return detached;
  }
  return std::nullopt;
}

}  // namespace passdiff::fuzz
