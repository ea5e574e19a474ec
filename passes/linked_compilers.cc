#include "passes/linked_compilers.h"

namespace passdiff::passes {

std::vector<Compiler*> LinkedCompilers() { return {}; }

}  // namespace passdiff::passes
