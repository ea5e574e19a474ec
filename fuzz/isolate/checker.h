// The oracle in another process, of this build or of another one. The caller never runs a pass, so
// it survives any case.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "fuzz/isolate/service.h"
#include "fuzz/oracle/result.h"
#include "ir/case.h"

namespace passdiff::fuzz {

// The hidden command that makes a passdiff binary answer a Checker.
inline constexpr const char* kServeCommand = "serve";

struct CheckRequest {
  bool establish_preconditions = true;
  bool with_shaders = false;  // Fill in Report's steps, before and after.
  bool impatient = false;     // A pass counts as hung far sooner.
  uint64_t fuel = interp::Options().fuel;
};

// A Result that has no pointers, and so can cross between builds.
struct Report {
  Verdict verdict = Verdict::kOk;
  std::string reason;
  uint32_t conclusive_inputs = 0;

  // Of a failure.
  std::string pass;
  FailureKind kind = FailureKind::kMiscompile;
  std::string site;
  std::optional<interp::Mismatch> mismatch;

  // Of a failure, on request. The steps end with the guilty one, and include inserted lowerings.
  ir::Pipeline steps;
  std::optional<ir::Shader> before;
  std::optional<ir::Shader> after;  // Only if it verifies.

  bool failed() const { return verdict == Verdict::kFailed; }
};

// Without the steps and shaders.
Report ReportOf(const Result& result);

class Checker {
 public:
  // This build. The caller must have run no pass.
  Checker();
  // Another build. Throws ServiceLost if the program is no passdiff.
  explicit Checker(const std::string& program);

  // A case that kills the process twice is a fault of the harness. Throws InputError as the oracle
  // does, and ServiceLost.
  Report Check(const ir::Case& test_case, const CheckRequest& request = {});
  // The next check runs in a process that has run no pass.
  void Renew() { service_.Renew(); }

  double cpu_seconds() const { return service_.cpu_seconds(); }

 private:
  Service service_;
  std::string encoded_;
};

// Answers another process's Checker on standard input and output.
void ServeChecks();

}  // namespace passdiff::fuzz
