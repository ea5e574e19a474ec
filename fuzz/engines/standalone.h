// For the plain fuzz targets and mutator, which an engine drives with no campaign around it.
#pragma once

#include "fuzz/engines/breeder.h"

namespace passdiff::fuzz {

// Its targets are the words of PASSDIFF_PASSES. Without that, they are the compiler that the
// program is named after, as `mesa_fuzzer` is, or else everything. Exits if they are unusable.
Breeder& StandaloneBreeder();

}  // namespace passdiff::fuzz
