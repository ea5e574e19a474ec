#include "docs/example/compiler.h"

#include "docs/example/forward_stores.h"
#include "passes/ir_compiler.h"

namespace passdiff::example {

passes::Compiler& ExampleCompiler() {
  using passes::Feature;
  constexpr passes::Features kLikes = {Feature::kRedundancy, Feature::kMaskedStores,
                                       Feature::kPartialStores};
  static passes::IrCompiler compiler(
      "example", {{.name = "example:forward_stores",
                   .summary = "Gives a load the value just stored, and forgets the write mask.",
                   .likes = kLikes,
                   .run = passes::RunOnIr<ForwardStores>},
                  {.name = "example:forward_whole_stores",
                   .summary = "Gives a load the value just stored, if all of it was.",
                   .likes = kLikes,
                   .run = passes::RunOnIr<ForwardWholeStores>}});
  return compiler;
}

}  // namespace passdiff::example
