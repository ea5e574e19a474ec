#include "passes/linked_compilers.h"

#ifdef PASSDIFF_WITH_MESA
#include "passes/mesa/compiler.h"
#endif

namespace passdiff::passes {

std::vector<Compiler*> LinkedCompilers() {
  return {
#ifdef PASSDIFF_WITH_MESA
      &mesa::MesaCompiler(),
#endif
  };
}

}  // namespace passdiff::passes
