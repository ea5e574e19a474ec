// What tells one root cause from another.
#pragma once

#include <cstdint>
#include <string>

#include "fuzz/isolate/checker.h"
#include "fuzz/triage/traits.h"
#include "ir/case.h"

namespace passdiff::fuzz {

// No cause explains a failure of another family. A family is a pass, a kind and, except for wrong
// results, a site.
uint64_t FamilyOf(const Report& report);
// Whether the family alone says what the cause is, as the site of a crash does.
bool FamilyIsCause(FailureKind kind);

// Plain data, which processes share.
struct Signature {
  uint64_t family = 0;
  // The family, but without the site of invalid IR: which rule the validator meets first is chance.
  uint64_t group = 0;
  Traits traits;  // Empty if the family is the cause.

  bool operator==(const Signature&) const = default;
};

// Of a reduced case.
Signature SignatureOf(const ir::Case& test_case, const Report& report);

// Whether a reduced case with the second signature has the cause of one with the first.
bool Explains(const Signature& cause, const Signature& signature);

// Whether the two are likely to have one cause, so that one finding does for both. It is looser
// than Explains, and so never decides whether a failure is known.
bool SameFinding(const Signature& a, const Signature& b);

// The pass's name as part of a file's.
std::string FileNameOf(std::string pass);

// Such as `mesa-opt_deref-miscompile-3fa09c21`.
std::string IdOf(const Report& report, const Signature& signature);

}  // namespace passdiff::fuzz
