// Checks a case: interprets it, then runs, reads back, verifies and compares pass by pass.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/oracle/result.h"
#include "interp/interpreter.h"
#include "ir/case.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz {

struct OracleOptions {
  // Runs the lowering that establishes a broken precondition, and does not give up at once.
  bool establish_preconditions = true;
  // Failures carry their detail and stack, at a far higher cost.
  bool verbose = false;
  // Validates every case in its compiler and checks its read-back, and not only those that fail.
  bool always_check_round_trip = false;
  // A case that no pass changes is then ok, even if all its inputs would be inconclusive.
  bool interprets_only_if_changed = false;
  uint64_t fuel = interp::Options().fuel;
};

// Keeps its storage from case to case.
class Oracle {
 public:
  // The shader must verify. Parameters that are left out take their defaults. The result is valid
  // until the next call. Throws InputError if the pipeline names no pass of this build.
  const Result& Check(const ir::Case& test_case, const OracleOptions& options = {});

  // The shader as the last step got it. It may be the case's own.
  const ir::Shader& before() const { return *before_; }
  // The shader as the last step left it; null if it could not be read back. It may not verify.
  const ir::Shader* after() const { return after_; }
  // The rules of the last check's runs.
  const interp::Options& run_options() const { return run_options_; }

 private:
  // Each of these returns whether the check goes on, and has set the verdict if not.
  bool RunSteps();
  bool Establish(const passes::Step& step, unsigned depth);
  bool RunStep(const passes::Step& step, bool inserted);
  bool Load(passes::Compiler& compiler);
  bool RunOnce(const passes::Step& step, bool& progress);
  bool Judge(const passes::Step& step, bool progress);
  bool CheckRoundTrip(passes::Compiler& compiler, const ir::Shader& shader);
  bool Refuse(const passes::Compiler& compiler, const passes::Problem& problem);
  bool Fail(FailureKind kind, std::string site, std::string detail = {});
  bool Fail(passes::Problem problem);
  bool Stop(Verdict verdict, std::string reason);

  void CheckSteps();
  void CheckBridges(bool finished);
  passes::Status LoadValidated(passes::Compiler& compiler, const ir::Shader& shader) const;
  // Fits the rules of the runs to a pass. Returns whether they changed.
  bool AllowFor(const passes::Pass& pass);
  void RunReference();
  bool DiffersFromFreshLoad(passes::Compiler& compiler, const ir::Shader& shader);
  const std::vector<passes::OpenStep>& StepsOf(std::string_view pipeline);

  const ir::Case* case_ = nullptr;
  OracleOptions options_;
  std::vector<passes::OpenStep> steps_;
  std::map<std::string_view, std::vector<passes::OpenStep>> bound_;

  interp::Interpreter interpreter_;
  interp::Options run_options_;
  bool has_reference_ = false;  // The interpreter has run the case under those options.
  Result result_;

  passes::Compiler* compiler_ = nullptr;  // The one that holds the current shader.
  // The shader that it was loaded with, until a pass changes that.
  const ir::Shader* loaded_ = nullptr;
  passes::Compiler* unvalidated_ = nullptr;  // The one that took the case's shader on trust.
  const ir::Shader* current_ = nullptr;
  const ir::Shader* before_ = nullptr;
  const ir::Shader* after_ = nullptr;
  std::array<ir::Shader, 2> read_back_;  // In turn, so that a step's input outlives it.
  ir::Shader round_trip_;
};

}  // namespace passdiff::fuzz
