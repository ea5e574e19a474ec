// The verdicts of `check` on one file.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/oracle/result.h"
#include "ir/case.h"

namespace passdiff::cli {

// One argument of `--pass`: a pipeline, or each pass of a compiler.
struct CheckRequest {
  std::string name;
  std::vector<ir::Pipeline> pipelines;
};

struct CheckRow {
  struct Facts {
    fuzz::Verdict verdict = fuzz::Verdict::kUnsupported;
    fuzz::FailureKind kind = fuzz::FailureKind::kMiscompile;
    uint32_t instructions = 0;
    bool changed = false;
    bool is_bad_input = false;
  };

  Facts facts;
  std::string entry_point;
  std::string pass;         // The guilty one, or else what was asked for.
  std::string reason;       // Why it failed, or could not be judged.
  std::string pipeline;     // That failed, with all its parameters.
  std::string explanation;  // Of a failure.
};

// For each entry point, one row a request, or one for each of its pipelines that fails. With no
// requests, it checks the case's own pipeline. Passes run in child processes, and each failure is
// seen in a fresh one.
std::vector<CheckRow> CheckFile(const std::string& path, std::span<const CheckRequest> requests,
                                bool explain);

// For the way from one process to another.
std::string PackRows(std::span<const CheckRow> rows);
std::vector<CheckRow> UnpackRows(std::string_view message);

}  // namespace passdiff::cli
