// The lifetime of Mesa's memory and types, and its validator. All of Mesa's code runs in a session.
#pragma once

#include <string_view>

#include "passes/compiler.h"
#include "passes/trap.h"

struct nir_shader;

namespace passdiff::passes::mesa {

// Ends the session before it, whatever state that is in: every NIR shader and glsl_type is gone.
// Returns a ralloc context, which the new session's shaders must belong to.
void* StartSession();

// Runs Mesa's validator. The site of a refusal is the first condition that fails. If only metadata
// is wrong, the problem is a broken contract.
Status Validate(nir_shader* shader, bool verbose, Budget budget);

// Leaves the guard that it is called in, with a problem that names what cannot be expressed.
[[noreturn]] void Unsupported(std::string_view what, std::string_view name = {});

}  // namespace passdiff::passes::mesa
