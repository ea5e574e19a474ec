// Writes a case as a unit test for Mesa's own tree. docs/emit.md describes the result.
#pragma once

#include <string>
#include <string_view>

#include "fuzz/oracle/result.h"
#include "ir/case.h"

namespace passdiff::fuzz::emit {

struct NirTest {
  std::string source;
  Verdict verdict = Verdict::kOk;  // Of the case on this build. Unless it failed, the test passes.
};

// Checks the case, and writes a test of what went wrong, or else of the shader's behaviour. `name`
// may be any text. Throws InputError if the passes are not Mesa's, or the case cannot be judged.
NirTest WriteNirTest(const ir::Case& test_case, std::string_view name);

}  // namespace passdiff::fuzz::emit
