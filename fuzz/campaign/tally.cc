#include "fuzz/campaign/tally.h"

#include <algorithm>

#include "fuzz/process/message.h"
#include "ir/text.h"

namespace passdiff::fuzz {

Tallier::Tallier(RunState& state, unsigned job)
    : state_(state),
      job_(state.jobs[job]),
      passes_(state.PassTallies(job)),
      targets_(state.TargetTallies(job)) {}

void Tallier::CountCase(uint32_t target, uint32_t instructions, const Result& result) {
  tested_.clear();
  const auto note = [&](const passes::Pass* pass, bool changed) {
    const auto found = std::ranges::find(tested_, pass, &decltype(tested_)::value_type::first);
    (found == tested_.end() ? tested_.emplace_back(pass, false) : *found).second |= changed;
  };
  for (const passes::OpenStep& open : state_.options.targets[target].steps) {
    note(open.step.pass, false);
  }
  for (const StepRecord& record : result.steps) {
    if (!record.inserted) note(record.step.pass, record.changed && result.compared);
  }
  if (result.blocked != nullptr) note(result.blocked, false);

  Tally whole{.cases = 1,
              .inconclusive = result.verdict == Verdict::kInconclusive,
              .blocked = result.blocked != nullptr,
              .failed = result.failure.has_value()};
  for (const auto& [pass, changed] : tested_) {
    passes_[state_.IndexOf(*pass)] += {.cases = 1,
                                       .changed = changed,
                                       .inconclusive = whole.inconclusive,
                                       .blocked = pass == result.blocked};
    whole.changed |= changed;
  }
  if (result.failure) ++passes_[state_.IndexOf(*result.failure->pass)].failed;
  targets_[target] += whole;
  job_.tally += whole;
  job_.totals.instructions += instructions;
}

void Tallier::CountReason(const Result& result, const ir::Case* test_case) {
  const bool is_fault = result.verdict == Verdict::kHarnessFault;
  job_.totals += {.harness_faults = is_fault,
                  .unsupported = result.verdict == Verdict::kUnsupported,
                  .unmet = result.verdict == Verdict::kUnmetPrecondition};
  if (!state_.reasons.Add(ReasonKey(result.verdict, result.reason))) return;
  state_.Send(Event::kReason, {AsField(result.verdict), result.reason,
                               is_fault && test_case != nullptr ? ir::Print(*test_case) : ""});
}

}  // namespace passdiff::fuzz
