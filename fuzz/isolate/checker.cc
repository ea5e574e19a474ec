#include "fuzz/isolate/checker.h"

#include <memory>
#include <utility>

#include "fuzz/oracle/oracle.h"
#include "fuzz/process/message.h"
#include "ir/binary.h"
#include "ir/verify.h"
#include "passes/pipeline.h"
#include "passes/trap.h"

namespace passdiff::fuzz {
namespace {

// A server keeps the storage of its largest case, and a jump out of a failing pass leaks a few KB.
constexpr uint32_t kChecksPerServer = 2'000;

// A reply's fields. A change to these, or to the structs that they hold, needs a new version of
// the frames in service.cc.
enum Field : uint8_t { kNumbers, kReason, kPass, kSite, kBefore, kAfter };

struct Numbers {
  Verdict verdict;
  FailureKind kind;
  uint32_t conclusive_inputs;
  std::optional<interp::Mismatch> mismatch;
};

// Empty for a shader that is missing or does not verify.
std::string EncodeShader(const ir::Shader* shader, ir::Pipeline steps = {}) {
  std::string bytes;
  if (shader != nullptr && !ir::Verify(*shader)) {
    ir::Case holder = {.shader = *shader, .pipeline = std::move(steps)};
    holder.inputs.vectors.emplace_back();
    ir::Encode(holder, bytes);
  }
  return bytes;
}

Report DecodeReport(std::string_view reply) {
  const std::vector<std::string_view> fields = Unpack(reply);
  const auto numbers = FromField<Numbers>(fields.at(kNumbers));
  Report report = {.verdict = numbers.verdict,
                   .reason = std::string(fields.at(kReason)),
                   .conclusive_inputs = numbers.conclusive_inputs,
                   .pass = std::string(fields.at(kPass)),
                   .kind = numbers.kind,
                   .site = std::string(fields.at(kSite)),
                   .mismatch = numbers.mismatch};
  ir::Case holder;
  if (!fields.at(kBefore).empty()) {
    ir::Decode(fields[kBefore], holder);
    report.steps = std::exchange(holder.pipeline, {});
    report.before = std::exchange(holder.shader, {});
  }
  if (!fields.at(kAfter).empty()) {
    ir::Decode(fields[kAfter], holder);
    report.after = std::move(holder.shader);
  }
  return report;
}

class CheckServer {
 public:
  Service::Server Answer(std::string_view message, std::string& reply) {
    const std::vector<std::string_view> fields = Unpack(message);
    const auto request = FromField<CheckRequest>(fields.at(0));
    ir::Decode(fields.at(1), test_case_);
    passes::ShortenBudgets(request.impatient);
    const Result& result = oracle_.Check(
        test_case_,
        {.establish_preconditions = request.establish_preconditions, .fuel = request.fuel});

    std::string before;
    std::string after;
    if (request.with_shaders && result.failure) {
      ir::Pipeline steps;
      for (const StepRecord& record : result.steps) steps.push_back(passes::Unbind(record.step));
      before = EncodeShader(&oracle_.before(), std::move(steps));
      after = EncodeShader(oracle_.after());
    }
    const Report report = ReportOf(result);
    const Numbers numbers = {report.verdict, report.kind, report.conclusive_inputs,
                             report.mismatch};
    reply = Pack({AsField(numbers), report.reason, report.pass, report.site, before, after});
    const bool spent = result.taints || ++checks_ == kChecksPerServer;
    return spent ? Service::Server::kSpent : Service::Server::kSound;
  }

 private:
  Oracle oracle_;
  ir::Case test_case_;
  uint32_t checks_ = 0;
};

Service::Handler MakeHandler() {
  return std::bind_front(&CheckServer::Answer, std::make_shared<CheckServer>());
}

}  // namespace

Report ReportOf(const Result& result) {
  Report report = {
      .verdict = result.verdict,
      .reason = result.reason,
      .conclusive_inputs = result.outcomes[static_cast<size_t>(interp::Outcome::kConclusive)]};
  if (result.failure) {
    report.pass = result.failure->pass->name;
    report.kind = result.failure->kind;
    report.site = result.failure->site;
    report.mismatch = result.failure->mismatch;
  }
  return report;
}

Checker::Checker() : service_(MakeHandler()) {}

Checker::Checker(const std::string& program) : service_(program, kServeCommand) {}

Report Checker::Check(const ir::Case& test_case, const CheckRequest& request) {
  ir::Encode(test_case, encoded_);
  const std::string message = Pack({AsField(request), encoded_});
  std::optional<std::string_view> reply = service_.Call(message);
  // The damage may have been an earlier case's.
  if (!reply) reply = service_.Call(message);
  if (!reply) return {.verdict = Verdict::kHarnessFault, .reason = "the check killed its process"};
  return DecodeReport(*reply);
}

void ServeChecks() { Service::Serve(MakeHandler()); }

}  // namespace passdiff::fuzz
