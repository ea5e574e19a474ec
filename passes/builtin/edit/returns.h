// Turns a function's body into code that can stand anywhere in another function.
//
//   loop:                                   store returned, false
//     if c: return                          loop:
//     ...                         =>          loop:
//   store p, v                                  if c: store returned, true; break
//                                               ...
//                                             if load returned: break
//                                             store p, v
//                                             break
#pragma once

#include "passes/builtin/common.h"

namespace passdiff::passes::builtin {

// Whether LowerReturns puts a loop around the body.
bool NeedsEnclosingLoop(const Function& function);

// Leaves no return, and no halt outside a loop. Registers may end up outside the first block.
void LowerReturns(Shader& shader, FunctionId function);

}  // namespace passdiff::passes::builtin
