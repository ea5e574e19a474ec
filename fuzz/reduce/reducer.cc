#include "fuzz/reduce/reducer.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "fuzz/reduce/cost.h"
#include "fuzz/reduce/detach.h"
#include "fuzz/reduce/reductions.h"
#include "fuzz/reduce/sweep.h"
#include "ir/binary.h"
#include "ir/verify.h"
#include "passes/pipeline.h"

namespace passdiff::fuzz {
namespace {

// A step may make a loop endless, and finding that out costs all the fuel.
constexpr uint64_t kLeastFuel = 2048;

constexpr uint32_t kSmall = 40;  // Instructions.

// A failure in a process that has run nothing else, and like `original` if there is one.
std::optional<Report> FailAfresh(Checker& checker, const ir::Case& test_case,
                                 const Report* original = nullptr) {
  for (unsigned i = 0; i < kFreshTries; ++i) {
    checker.Renew();
    Report report = checker.Check(test_case, {.with_shaders = true});
    if (original != nullptr ? FailsAlike(*original, report) : report.failed()) return report;
  }
  return std::nullopt;
}

class Reducer {
 public:
  enum class Processes : uint8_t { kShared, kOneForEachCheck };

  Reducer(Checker& checker, const ReduceOptions& options, Processes processes, ir::Case start,
          Report report)
      : checker_(checker),
        options_(options),
        processes_(processes),
        best_(std::move(start)),
        report_(std::move(report)) {
    request_.establish_preconditions = false;
    request_.impatient = report_.kind == FailureKind::kHang;
  }

  Reduced Run() {
    FitFuel();
    Study();
    const std::span<const Reduction> table = Reductions();
    ApplyCoarse();
    for (size_t row = 0, idle = 0; idle < table.size() && !stopped_;
         row = (row + 1) % table.size()) {
      idle = Apply(table[row]) ? 1 : idle + 1;
      if (idle == 1 && table[row].pace != Reduction::Pace::kCoarse && IsLarge()) ApplyCoarse();
    }
    return {std::move(best_), std::move(report_), checks_, stopped_};
  }

 private:
  bool IsLarge() const { return best_.shader.CountInstructions() > kSmall; }

  void ApplyCoarse() {
    for (bool progress = true; progress;) {
      progress = false;
      for (const Reduction& reduction : Reductions()) {
        if (reduction.pace == Reduction::Pace::kCoarse) progress = Apply(reduction) || progress;
      }
    }
  }

  // Lowers the fuel to a few times what the best case needs.
  void FitFuel() {
    fitted_size_ = best_.shader.CountInstructions();
    CheckRequest request = request_;
    for (request.fuel = kLeastFuel; request.fuel < request_.fuel / 4; request.fuel *= 4) {
      if (Check(best_, request).conclusive_inputs >= report_.conclusive_inputs) {
        request_.fuel = 4 * request.fuel;
        return;
      }
    }
  }

  // Works out what the reductions need to know about a new best case.
  void Study() {
    CompactTypes(best_.shader);
    cost_ = CostOf(best_);
    unused_ = FindUnused(best_.shader);
    values_.emplace(best_, report_.mismatch ? report_.mismatch->input : 0, request_.fuel);
  }

  uint32_t CountOpportunities(const Reduction& reduction) {
    Draft draft(best_, report_, *values_, {}, candidate_);
    reduction.run(draft);
    return draft.opportunities();
  }

  bool Apply(const Reduction& reduction) {
    const uint32_t steps = steps_;
    uint32_t count = stopped_ ? 0 : CountOpportunities(reduction);
    if (reduction.pace == Reduction::Pace::kSingly) {
      for (uint32_t next = 0; next < count && !stopped_;) {
        if (Try(reduction, {next, next + 1})) {
          count = CountOpportunities(reduction);
        } else {
          ++next;
        }
      }
      return steps_ != steps;
    }
    // From the end, so that users go before what they use, and earlier positions hold.
    for (uint32_t size = count; size != 0 && !stopped_;
         size = size == 1 ? 0 : std::min((size + 1) / 2, count)) {
      for (uint32_t end = count; end != 0 && !stopped_;) {
        const uint32_t begin = end - std::min(size, end);
        if (Try(reduction, {begin, end})) count = CountOpportunities(reduction);
        end = std::min(begin, count);
      }
    }
    return steps_ != steps;
  }

  bool Try(const Reduction& reduction, Chunk chunk) {
    stopped_ = options_.stop && options_.stop();
    if (stopped_) return false;
    Draft draft(best_, report_, *values_, chunk, candidate_);
    reduction.run(draft);
    draft.Finish();
    if (ir::Verify(candidate_.shader)) return false;
    if (reduction.sweeps) Sweep(candidate_.shader, unused_);
    if (!(CostOf(candidate_) < cost_) || ir::Verify(candidate_)) return false;

    ir::Encode(candidate_, encoded_);
    if (!tried_.insert(std::hash<std::string>()(encoded_)).second) return false;
    CheckRequest request = request_;
    request.with_shaders = candidate_.pipeline.size() > 1;
    Report report = Check(candidate_, request);
    if (!FailsAlike(report_, report)) return false;
    if (report_.conclusive_inputs != 0 && report.conclusive_inputs == 0) return false;
    if (options_.accept && !options_.accept(candidate_, report, request_)) return false;

    std::swap(best_, candidate_);
    report_ = std::move(report);
    ++steps_;
    if (best_.shader.CountInstructions() < fitted_size_ / 2) FitFuel();
    Study();
    return true;
  }

  Report Check(const ir::Case& test_case, const CheckRequest& request) {
    ++checks_;
    if (processes_ == Processes::kOneForEachCheck) checker_.Renew();
    return checker_.Check(test_case, request);
  }

  Checker& checker_;
  const ReduceOptions& options_;
  Processes processes_;
  CheckRequest request_;
  uint32_t fitted_size_ = 0;  // Of the case that the fuel was last fitted to.

  ir::Case best_;
  Report report_;
  Cost cost_;
  Unused unused_;
  std::optional<Values> values_;

  ir::Case candidate_;
  std::string encoded_;
  std::unordered_set<size_t> tried_;
  uint32_t steps_ = 0;
  uint32_t checks_ = 0;
  bool stopped_ = false;
};

}  // namespace

std::pair<Report, ir::Pipeline> FindFailure(Checker& checker, const ir::Case& test_case) {
  std::pair<Report, ir::Pipeline> worst = {{}, test_case.pipeline};
  ir::Case sampled = test_case;
  for (unsigned i = 0; i < kFreshTries; ++i) {
    for (const ir::Pipeline& pipeline : passes::SampleArguments(test_case.pipeline)) {
      sampled.pipeline = pipeline;
      checker.Renew();
      Report report = checker.Check(sampled, {.with_shaders = true});
      if (report.failed()) return {std::move(report), pipeline};
      if (report.verdict > worst.first.verdict) worst = {std::move(report), pipeline};
    }
  }
  return worst;
}

bool LooksReduced(const ir::Case& test_case) {
  return test_case.shader.CountInstructions() <= kSmall && test_case.inputs.vectors.size() == 1;
}

bool FailsAlike(const Report& original, const Report& report) {
  if (!report.failed() || report.pass != original.pass || report.kind != original.kind)
    return false;
  // A wrong value that showed in a barrier or a discard may as well show in an output.
  using Kind = interp::Mismatch::Kind;
  const bool shows_plainer =
      original.mismatch && report.mismatch && report.mismatch->kind == Kind::kValue &&
      (original.mismatch->kind == Kind::kEvent || original.mismatch->kind == Kind::kDiscard);
  return report.site == original.site || shows_plainer;
}

std::optional<Reduced> Reduce(Checker& checker, const ir::Case& test_case,
                              const ReduceOptions& options) {
  std::optional<Report> report = FailAfresh(checker, test_case);
  if (!report) return std::nullopt;
  ir::Case start = test_case;
  if (!report->steps.empty()) start.pipeline = report->steps;
  if (start.spirv.HasModuleFor(start.shader)) {
    const auto fails = [&](const ir::Case& detached) {
      Report again = checker.Check(detached, {.with_shaders = true});
      if (!FailsAlike(*report, again)) return false;
      report = std::move(again);
      return true;
    };
    start = Detach(start, fails).value_or(start);
  }

  // Where one candidate corrupts the heap unnoticed, a later one fails for no fault of its own.
  for (const auto processes : {Reducer::Processes::kShared, Reducer::Processes::kOneForEachCheck}) {
    Reduced reduced = Reducer(checker, options, processes, start, *report).Run();
    std::optional<Report> confirmed = FailAfresh(checker, reduced.test_case, &reduced.report);
    if (!confirmed) continue;
    reduced.report = std::move(*confirmed);
    ir::SpirvForm& spirv = reduced.test_case.spirv;
    if (!spirv.HasModuleFor(reduced.test_case.shader)) spirv = {.idioms = spirv.idioms};
    return reduced;
  }
  return Reduced{.test_case = std::move(start), .report = *report};
}

}  // namespace passdiff::fuzz
