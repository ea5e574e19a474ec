// Mesa's NIR as a compiler under test.
#pragma once

#include "passes/compiler.h"

namespace passdiff::passes::mesa {

// Its shader lasts until the next session starts, as Load and any other user of Mesa make it do.
Compiler& MesaCompiler();

}  // namespace passdiff::passes::mesa
