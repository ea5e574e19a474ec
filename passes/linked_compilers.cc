#include "passes/linked_compilers.h"

#include "passes/builtin/compiler.h"

#ifdef PASSDIFF_WITH_MESA
#include "passes/mesa/compiler.h"
#include "passes/spirv/compiler.h"
#endif

namespace passdiff::passes {

std::vector<Compiler*> LinkedCompilers() {
  return {
#ifdef PASSDIFF_WITH_MESA
      &mesa::MesaCompiler(),
      &spirv::SpirvCompiler(),
#endif
      &builtin::BuiltinCompiler(),
  };
}

}  // namespace passdiff::passes
