#pragma once

#include "ir/shader.h"

namespace passdiff::example {

// Has a mistake: it takes every store to write the whole vector.
bool ForwardStores(ir::Shader& shader);
// The same pass with the mistake mended.
bool ForwardWholeStores(ir::Shader& shader);

}  // namespace passdiff::example
