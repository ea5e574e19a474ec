// What Mesa's passes promise, besides keeping the shader's behaviour. Those "in modes" apply to the
// pass's first parameter.
#pragma once

#include "passes/pass.h"

namespace passdiff::passes::mesa {

Postcondition OnlyLargeConstantsMove();
Postcondition NewUniformsAreHiddenConstants();
Postcondition UniformsFitBudget();
Postcondition NoPerMemberBlockIsLeft();
Postcondition OtherModesAreKept(std::string_view source);
Postcondition NoPlainStructIsLeftInModes();
Postcondition NoPrivateHasOneUser();
Postcondition NoInitializerIsLeftInModes();
Postcondition NoLocalAccessIsLeft();
Postcondition InterfaceIsOnlyCopied();
Postcondition NoReturnIsLeft();
Postcondition NoCallIsLeft();
Postcondition NoContinueConstructIsLeft();
Postcondition NoAggregateCopyIsLeft();
Postcondition NoCopyIsLeft();
Postcondition IndirectsAreLoweredUpToLimit();

}  // namespace passdiff::passes::mesa
