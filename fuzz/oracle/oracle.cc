#include "fuzz/oracle/oracle.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "ir/text.h"
#include "ir/verify.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

using passes::Compiler;
using passes::Problem;
using passes::Step;

// A lowering can undo another's work, or have preconditions of its own, but not without end.
constexpr unsigned kMaxLoweringRounds = 12;
constexpr unsigned kMaxLoweringDepth = 4;

// A pass may change something that our IR does not hold, but not so many times over.
constexpr unsigned kMaxIdleRounds = 4;

// Most changes show in the sizes, which saves hashing both shaders.
bool IsSame(const ir::Shader& a, const ir::Shader& b) {
  const auto size = [](const ir::Function& function) { return function.body.size(); };
  return a.variables.size() == b.variables.size() &&
         std::ranges::equal(a.functions, b.functions, {}, size, size) &&
         ir::Fingerprint(a) == ir::Fingerprint(b);
}

FailureKind KindOf(Problem::Kind kind) {
  switch (kind) {
    case Problem::Kind::kHang:
      return FailureKind::kHang;
    case Problem::Kind::kInvalidIr:
      return FailureKind::kInvalidIr;
    case Problem::Kind::kContract:
      return FailureKind::kContract;
    default:
      return FailureKind::kCrash;
  }
}

// One that a lowering can establish, if there is any: that may mend the others too.
const passes::Precondition* FindBroken(const Step& step, const ir::Shader& shader) {
  const passes::Precondition* broken = nullptr;
  for (const passes::Precondition& precondition : step.pass->preconditions) {
    if (precondition.holds(shader, step.arguments)) continue;
    if (!precondition.established_by.empty()) return &precondition;
    if (broken == nullptr) broken = &precondition;
  }
  return broken;
}

}  // namespace

const Result& Oracle::Check(const ir::Case& test_case, const OracleOptions& options) {
  case_ = &test_case;
  options_ = options;
  passes::Bind(test_case.pipeline, steps_);
  CheckSteps();
  if (!result_.failure || result_.failure->pass->parts.empty()) return result_;

  // The blame goes to one of the parts, if they fail on their own as well.
  const bool was_tainted = result_.taints;
  const std::vector<passes::OpenStep> whole = std::exchange(steps_, {});
  for (const passes::OpenStep& open : whole) {
    const std::string_view parts = open.step.pass->parts;
    if (parts.empty()) {
      steps_.push_back(open);
    } else {
      std::ranges::copy(StepsOf(parts), std::back_inserter(steps_));
    }
  }
  CheckSteps();
  if (!result_.failure) {
    steps_ = whole;
    CheckSteps();
  }
  result_.taints |= was_tainted;
  return result_;
}

void Oracle::CheckSteps() {
  result_.steps.clear();
  result_ = {.steps = std::move(result_.steps)};
  compiler_ = unvalidated_ = nullptr;
  current_ = before_ = &case_->shader;
  after_ = nullptr;
  run_options_ = {.fuel = options_.fuel};
  for (const passes::OpenStep& open : steps_) AllowFor(*open.step.pass);
  has_reference_ = false;
  if (!options_.interprets_only_if_changed) RunReference();

  const bool finished = RunSteps();
  if (compiler_ != nullptr) CheckBridges(finished);
  if (result_.verdict == Verdict::kOk && has_reference_ &&
      result_.outcomes[static_cast<size_t>(interp::Outcome::kConclusive)] == 0) {
    const auto* commonest = std::ranges::max_element(result_.outcomes);
    Stop(Verdict::kInconclusive, std::string(ir::NameOf(static_cast<interp::Outcome>(
                                     commonest - result_.outcomes.begin()))));
  }
}

// What goes wrong before any pass has run is not charged to one.
void Oracle::CheckBridges(bool finished) {
  const bool is_suspect = result_.failure && !result_.taints && after_ != nullptr;
  if (is_suspect || (finished && options_.always_check_round_trip)) {
    if (!has_reference_) RunReference();
    Compiler& first = passes::CompilerOf(*steps_.front().step.pass);
    if (CheckRoundTrip(first, case_->shader) && is_suspect && compiler_ != &first) {
      CheckRoundTrip(*compiler_, *before_);
    }
  } else if (!finished && unvalidated_ != nullptr) {
    const passes::Status problem = unvalidated_->LoadCase(*case_);
    // What a pass has done to the process may crash the validator, which is no refusal.
    if (problem && !(result_.taints && problem->taints)) Refuse(*unvalidated_, *problem);
  }
}

bool Oracle::AllowFor(const passes::Pass& pass) {
  const bool changes = (pass.rewrites_arithmetic && !run_options_.loose_arithmetic) ||
                       (!pass.keeps_shared && run_options_.observe_shared);
  if (pass.rewrites_arithmetic) run_options_.loose_arithmetic = true;
  if (!pass.keeps_shared) run_options_.observe_shared = false;
  return changes;
}

void Oracle::RunReference() {
  has_reference_ = true;
  const interp::Reference& reference =
      interpreter_.RunReference(case_->shader, case_->inputs, run_options_);
  result_.compared = reference.observes_anything;
  result_.outcomes = {};
  for (const interp::Outcome outcome : reference.outcomes) {
    ++result_.outcomes[static_cast<size_t>(outcome)];
  }
}

bool Oracle::RunSteps() {
  for (const passes::OpenStep& open : steps_) {
    if (!Establish(open.step, 0)) {
      result_.blocked = open.step.pass;
      return false;
    }
    if (!RunStep(open.step, /*inserted=*/false)) return false;
  }
  return true;
}

bool Oracle::Establish(const Step& step, unsigned depth) {
  for (unsigned round = 0;; ++round) {
    const passes::Precondition* broken = FindBroken(step, *current_);
    if (broken == nullptr) return true;
    const size_t steps_before = result_.steps.size();
    if (options_.establish_preconditions && round < kMaxLoweringRounds &&
        depth < kMaxLoweringDepth) {
      for (const passes::OpenStep& lowering : StepsOf(broken->established_by)) {
        if (AllowFor(*lowering.step.pass) && has_reference_) RunReference();
        if (!Establish(lowering.step, depth + 1)) return false;
        if (!RunStep(lowering.step, /*inserted=*/true)) return false;
      }
    }
    if (std::ranges::none_of(std::span(result_.steps).subspan(steps_before),
                             &StepRecord::changed)) {
      return Stop(Verdict::kUnmetPrecondition,
                  std::string(step.pass->name) + " needs: " + std::string(broken->name));
    }
  }
}

bool Oracle::Load(Compiler& compiler) {
  // Validation costs more than most passes, so that of the case waits until something fails.
  const bool defers = compiler_ == nullptr && !options_.verbose;
  if (defers) unvalidated_ = &compiler;
  compiler_ = &compiler;
  loaded_ = current_;
  compiler.set_verbose(options_.verbose);
  const passes::Status problem =
      defers ? compiler.LoadUnvalidated(*case_) : LoadValidated(compiler, *current_);
  return !problem || Refuse(compiler, *problem);
}

passes::Status Oracle::LoadValidated(Compiler& compiler, const ir::Shader& shader) const {
  return &shader == &case_->shader ? compiler.LoadCase(*case_) : compiler.Load(shader);
}

bool Oracle::Refuse(const Compiler& compiler, const Problem& problem) {
  result_.taints |= problem.taints;
  result_.failure.reset();
  if (problem.kind == Problem::Kind::kUnsupported) return Stop(Verdict::kUnsupported, problem.site);
  return Stop(Verdict::kHarnessFault, std::string(compiler.name()) +
                                          " refuses the shader before any pass: " + problem.site);
}

bool Oracle::RunStep(const Step& step, bool inserted) {
  Compiler& compiler = passes::CompilerOf(*step.pass);
  if (compiler_ != &compiler && !Load(compiler)) return false;
  result_.steps.push_back({step, inserted});
  for (unsigned round = 0; round < kMaxIdleRounds; ++round) {
    bool progress = false;
    if (!RunOnce(step, progress)) return false;
    if (!progress || result_.steps.back().changed || step.pass->repeated_by.empty()) return true;
  }
  return Fail(FailureKind::kContract, "a pass that changes nothing stops reporting progress",
              std::string(step.pass->repeated_by) + " repeats the pass until it does.");
}

bool Oracle::RunOnce(const Step& step, bool& progress) {
  Compiler& compiler = *compiler_;
  before_ = current_;
  after_ = nullptr;
  if (passes::Status problem = compiler.Run(step, progress)) return Fail(*std::move(problem));
  if (compiler.progress_is_exact() && !progress) {
    after_ = current_;
    return Judge(step, progress);
  }

  ir::Shader& after = read_back_[current_ == read_back_.data() ? 1 : 0];
  if (const passes::Status problem = compiler.ReadBack(after)) {
    if (problem->kind == Problem::Kind::kInvalidIr) return Fail(*problem);
    result_.taints = problem->taints;
    if (problem->kind == Problem::Kind::kFrontEnd)
      return Stop(Verdict::kUnsupported, problem->site);
    // The validator has passed the shader, so what stops the reader is ours to mend.
    return Stop(Verdict::kHarnessFault,
                "cannot read back after " + std::string(step.pass->name) + ": " + problem->site);
  }
  after_ = &after;
  bool changed = !IsSame(*current_, after);
  if (changed && !progress && loaded_ != nullptr) changed = DiffersFromFreshLoad(compiler, after);
  if (changed) {
    result_.steps.back().changed = true;
    current_ = &after;
    loaded_ = nullptr;
    if (!has_reference_) RunReference();
  }
  return Judge(step, progress);
}

// Loading may itself change a shader's form, which is not the pass's doing.
bool Oracle::DiffersFromFreshLoad(Compiler& compiler, const ir::Shader& shader) {
  return LoadValidated(compiler, *loaded_) || compiler.ReadBack(round_trip_) ||
         !IsSame(round_trip_, shader);
}

bool Oracle::Judge(const Step& step, bool progress) {
  const bool changed = result_.steps.back().changed;
  if (changed) {
    if (const std::optional<ir::Violation> violation = ir::Verify(*after_)) {
      return Fail(FailureKind::kInvalidIr, violation->rule,
                  options_.verbose ? Describe(*after_, *violation) : "");
    }
    if (const std::optional<interp::Mismatch> mismatch = interpreter_.Compare(*after_)) {
      Fail(FailureKind::kMiscompile, std::string(ir::NameOf(mismatch->kind)),
           options_.verbose ? Describe(*mismatch) : "");
      result_.failure->mismatch = mismatch;
      return false;
    }
  }
  for (const passes::Postcondition& postcondition : step.pass->postconditions) {
    if (postcondition.holds(*before_, changed ? *after_ : *before_, step.arguments)) continue;
    return Fail(FailureKind::kContract, std::string(postcondition.name),
                std::string(postcondition.source));
  }
  if (changed && !progress) {
    return Fail(FailureKind::kContract, "a change is reported as progress",
                "The pass changed the shader and returned false.");
  }
  return true;
}

bool Oracle::CheckRoundTrip(Compiler& compiler, const ir::Shader& shader) {
  if (const passes::Status problem = LoadValidated(compiler, shader))
    return Refuse(compiler, *problem);
  std::string fault;
  if (const passes::Status problem = compiler.ReadBack(round_trip_)) {
    result_.taints = problem->taints;
    fault = problem->site;
    // The front end is no part of the harness, and a case that it cannot read is not judged.
    if (problem->kind == Problem::Kind::kFrontEnd) {
      result_.failure.reset();
      return Stop(Verdict::kUnsupported, std::move(fault));
    }
  } else if (IsSame(round_trip_, shader)) {
    return true;
  } else if (const std::optional<ir::Violation> violation = ir::Verify(round_trip_)) {
    fault = violation->rule;
  } else if (interpreter_.Compare(round_trip_)) {
    fault = "the behaviour changes";
  } else {
    return true;
  }
  result_.failure.reset();
  return Stop(Verdict::kHarnessFault,
              "loading into " + std::string(compiler.name()) + " and reading back: " + fault);
}

bool Oracle::Fail(FailureKind kind, std::string site, std::string detail) {
  result_.verdict = Verdict::kFailed;
  result_.failure = Failure{.kind = kind,
                            .pass = result_.steps.back().step.pass,
                            .site = std::move(site),
                            .detail = std::move(detail)};
  return false;
}

bool Oracle::Fail(Problem problem) {
  result_.taints = problem.taints;
  if (problem.kind == Problem::Kind::kUnsupported) {
    return Stop(Verdict::kUnsupported, std::move(problem.site));
  }
  Fail(KindOf(problem.kind), std::move(problem.site), std::move(problem.detail));
  result_.failure->stack = std::move(problem.stack);
  return false;
}

bool Oracle::Stop(Verdict verdict, std::string reason) {
  result_.verdict = verdict;
  result_.reason = std::move(reason);
  return false;
}

const std::vector<passes::OpenStep>& Oracle::StepsOf(std::string_view pipeline) {
  const auto [entry, is_new] = bound_.try_emplace(pipeline);
  if (is_new && !pipeline.empty()) passes::Bind(ir::ParsePipeline(pipeline), entry->second);
  return entry->second;
}

}  // namespace passdiff::fuzz
