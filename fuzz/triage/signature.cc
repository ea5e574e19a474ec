#include "fuzz/triage/signature.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "fuzz/triage/essence.h"
#include "ir/bits.h"

namespace passdiff::fuzz {
namespace {

uint64_t HashOfPassAndKind(const Report& report) {
  return ir::Mix(ir::Mix(0, report.pass), ir::NameOf(report.kind));
}

}  // namespace

uint64_t FamilyOf(const Report& report) {
  const uint64_t hash = HashOfPassAndKind(report);
  const bool has_site =
      report.kind != FailureKind::kMiscompile && report.kind != FailureKind::kHang;
  return has_site ? ir::Mix(hash, report.site) : hash;
}

bool FamilyIsCause(FailureKind kind) {
  return kind != FailureKind::kMiscompile && kind != FailureKind::kInvalidIr;
}

Signature SignatureOf(const ir::Case& test_case, const Report& report) {
  if (FamilyIsCause(report.kind)) return {.family = FamilyOf(report), .group = FamilyOf(report)};
  Signature signature = {FamilyOf(report), HashOfPassAndKind(report), TraitsOf(test_case)};
  // Where nothing runs, a volatile load is only the cheapest way to keep a deref in use.
  if (report.kind == FailureKind::kInvalidIr) signature.traits.reset(TraitOf(Trait::kVolatile));
  return signature;
}

bool Explains(const Signature& cause, const Signature& signature) {
  return cause.family == signature.family && (cause.traits & ~signature.traits).none();
}

bool SameFinding(const Signature& a, const Signature& b) {
  if (a.group != b.group) return false;
  if (Explains(a, b) || Explains(b, a)) return true;
  const Traits first = EssenceOf(a.traits);
  const Traits second = EssenceOf(b.traits);
  if (a.family != b.family) return first == second;
  return (first & ~second).none() || (second & ~first).none();
}

std::string FileNameOf(std::string pass) {
  std::ranges::replace_if(
      pass, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
  return pass;
}

std::string IdOf(const Report& report, const Signature& signature) {
  const uint64_t hash = ir::Mix(signature.group, Describe(EssenceOf(signature.traits)));
  return fmt::format("{}-{}-{:08x}", FileNameOf(report.pass), ir::NameOf(report.kind), hash >> 32);
}

}  // namespace passdiff::fuzz
