// What checking one case comes to.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "interp/interpreter.h"
#include "ir/names.h"
#include "passes/pass.h"

namespace passdiff::fuzz {

enum class FailureKind : uint8_t { kMiscompile, kCrash, kInvalidIr, kContract, kHang };
ir::NameList NamesOf(FailureKind);

// What a pass did wrong.
struct Failure {
  FailureKind kind = FailureKind::kMiscompile;
  const passes::Pass* pass = nullptr;
  // The way it failed, equal in every process: the assertion, the broken rule or contract, or for
  // a miscompile the kind of mismatch.
  std::string site;
  std::string detail;
  std::vector<void*> stack;                  // Of a crash, if the check was verbose.
  std::optional<interp::Mismatch> mismatch;  // Of a miscompile.
};

enum class Verdict : uint8_t {
  kOk,
  kFailed,
  kInconclusive,       // No pass failed, and no input could be compared.
  kUnmetPrecondition,  // A pass may not run on this shader, and no lowering helps.
  kUnsupported,        // The compiler's IR cannot express the shader.
  kHarnessFault,       // passdiff is at fault, and no pass is charged.
};
ir::NameList NamesOf(Verdict);

struct StepRecord {
  passes::Step step;
  bool inserted = false;  // Not in the case's pipeline: it establishes a precondition.
  bool changed = false;   // It changed the shader.
};

struct Result {
  Verdict verdict = Verdict::kOk;
  std::optional<Failure> failure;  // Exactly if the verdict is kFailed. The last step is to blame.
  std::string reason;              // For the verdicts after kFailed.
  bool taints = false;             // This process's memory can no longer be trusted.

  std::vector<StepRecord> steps;  // Those that were started, in order.
  // The pass of the case's own pipeline that did not get to run, because a lowering for it failed
  // or its precondition is unmet.
  const passes::Pass* blocked = nullptr;
  bool compared = false;  // The reference observed at least one defined value.
  std::array<uint32_t, interp::kOutcomeCount> outcomes{};  // How many inputs ended in each way.
};

}  // namespace passdiff::fuzz
