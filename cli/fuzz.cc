// `fuzz`: runs a campaign.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <random>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/load.h"
#include "cli/report.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/record_json.h"
#include "fuzz/process/child.h"
#include "fuzz/report/report.h"
#include "fuzz/report/tables.h"

namespace passdiff::cli {
namespace {

using fuzz::FindingRecord;

constexpr double kDefaultSeconds = 60;

double ParseSeconds(std::string_view text) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  double number = 0;
  const char* end = std::from_chars(text.begin(), text.end(), number).ptr;
  for (const auto& [unit, seconds] : kUnits) {
    if (std::string_view(end, text.end()) == unit && number > 0 && number < 1e9) {
      return number * seconds;
    }
  }
  throw ir::InputError(fmt::format("--time must be like 500ms, 30s, 10m or 8h, not '{}'", text));
}

// CI systems count from 0 or from 1, so N/N is 0/N.
fuzz::Shard ParseShard(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) {
    throw ir::InputError(fmt::format("--shard must be I/N, such as 2/4, not '{}'", text));
  }
  const uint64_t count = ParseNumber("N of --shard I/N", text.substr(slash + 1), 1, 1'000'000);
  return {ParseNumber("I of --shard I/N", text.substr(0, slash), 0, count) % count, count};
}

fuzz::Engine ParseEngine(const std::string& name) {
  const std::optional<fuzz::Engine> engine = ir::FromName<fuzz::Engine>(name);
  if (!engine)
    throw ir::InputError("--engine must be libfuzzer, afl or random, not '" + name + "'");
  RequireEngine(*engine);
  return *engine;
}

std::vector<ir::Case> LoadSeeds(const std::vector<std::string>& paths) {
  std::vector<ir::Case> seeds;
  for (const std::string& file : FindCases(paths)) {
    for (LoadedCase& loaded : LoadCases(file)) {
      if (loaded.unsupported.empty()) {
        seeds.push_back(std::move(loaded.test_case));
      } else {
        fmt::print(stderr, "passdiff: {} is no seed: unsupported: {}\n", file, loaded.unsupported);
      }
    }
  }
  if (seeds.empty()) throw ir::InputError("none of the seeds is supported");
  return seeds;
}

fuzz::CampaignOptions ReadOptions(const Arguments& arguments) {
  fuzz::CampaignOptions options;
  options.targets = passes::ParseTargets(arguments.List("PASS"), /*with_pipelines=*/true);
  if (arguments.Has("--engine")) options.engine = ParseEngine(arguments.Text("--engine"));
  options.cases = arguments.Number("--cases", 1);
  if (arguments.Has("--time")) options.seconds = ParseSeconds(arguments.Text("--time"));
  if (!options.cases && !options.seconds) options.seconds = kDefaultSeconds;
  options.size = arguments.Number("--size", 1, kMaxSize).value_or(options.size);
  options.seed = arguments.Number("--seed").value_or(std::random_device()());
  if (arguments.Has("--seeds")) options.seeds = LoadSeeds(arguments.List("--seeds"));
  if (arguments.Has("--shard")) options.shard = ParseShard(arguments.Text("--shard"));
  options.triage.baseline = arguments.Text("--baseline");
  options.triage.known_folders = arguments.List("--known");
  options.triage.workers = arguments.Number("--jobs", 1, kMaxJobs).value_or(fuzz::AvailableCores());
  options.fail_fast = arguments.Has("--fail-fast");
  options.saves_corpus = arguments.Has("--out");
  return options;
}

class Announcer final : public fuzz::CampaignObserver {
 public:
  Announcer(Console& console, std::string folder) : console_(console), folder_(std::move(folder)) {}

  void Announce(const FindingRecord& finding, Circumstances circumstances) override {
    const std::string file = CasePath(folder_, finding);
    std::string text = fmt::format(
        "{}{} {} in {}: {}\n", circumstances.is_old && !finding.fixed ? "still open: " : "",
        finding.status_name(), ir::NameOf(finding.kind), finding.pass, finding.explanation.summary);
    if (!circumstances.saved) {
      text += "It could not be saved. This is the case:\n" + finding.case_text;
    } else if (finding.fails_run() && !circumstances.is_old) {
      text = fmt::format("\n{}  {}\n{}\n", text, file, Render(finding.explanation, file));
    } else {
      text += fmt::format("  {}\n", file);
    }
    console_.Print(text);
  }

  void Warn(std::string_view text) override { console_.Warn(text); }

  void Progress(double seconds, const fuzz::RunRecord& run,
                const std::vector<FindingRecord>& findings) override {
    console_.Progress(fmt::format("[{:.0f}s] {} cases ({:.0f}/s), {}% fired, {} edges, {}", seconds,
                                  run.tally.cases, static_cast<double>(run.tally.cases) / seconds,
                                  100 * run.tally.changed / std::max<uint64_t>(run.tally.cases, 1),
                                  run.timeline.back().edges, CountFindings(findings)));
  }

 private:
  Console& console_;
  std::string folder_;
};

fuzz::CampaignRecord RunIn(const fuzz::CampaignFolder& folder, const fuzz::CampaignOptions& options,
                           const std::string& run_id, Console& console) {
  console.Warn(fmt::format("fuzzing {} with {} on {} {}, seed {}",
                           options.targets.size() == 1
                               ? options.targets.front().name
                               : fmt::format("{} passes and pipelines", options.targets.size()),
                           ir::NameOf(options.engine), options.jobs(),
                           options.jobs() == 1 ? "job" : "jobs", options.seed));
  Announcer announcer(console, folder.path());
  try {
    return RunCampaign(options, run_id, folder, announcer);
  } catch (const ir::InputError&) {
    if (!options.saves_corpus) folder.Remove();
    throw;
  }
}

ExitStatus Fuzz(const Arguments& arguments) {
  const fuzz::CampaignOptions options = ReadOptions(arguments);
  const std::string run_id = fuzz::MakeRunId();
  const fuzz::CampaignFolder folder(
      arguments.Has("--out") ? arguments.Text("--out") : fuzz::CampaignFolder::MakeUnique(run_id));
  Console console(arguments.json());
  fuzz::CampaignRecord record = RunIn(folder, options, run_id, console);
  fuzz::RunRecord& run = record.runs.back();

  std::string closing;
  if (!arguments.Has("--out") && record.findings.empty() && run.totals.harness_faults == 0) {
    folder.Remove();
  } else {
    try {
      WriteReports(record, folder.path());
      closing = fmt::format("Report: {}/report.html\n", folder.path());
    } catch (const ir::InputError& error) {
      run.errors.emplace_back(error.what());
    }
  }
  console.Print(Summarise(run, record.findings, folder.path()) + closing);
  if (arguments.json()) fmt::print("{}", PrintSummary(run, record.findings, folder.path()));
  if (std::ranges::any_of(record.findings, &FindingRecord::fails_run)) return ExitStatus::kFailure;
  return ListProblems(run).empty() ? ExitStatus::kOk : ExitStatus::kHarness;
}

}  // namespace

Command FuzzCommand() {
  using enum Option::Count;
  return {
      "fuzz",
      "Fuzz passes: by default all of them, for 60 s, on all cores",
      {
          {"PASS", kAny, "", "A pass, a pipeline or a compiler. Each is tested on its own"},
          {"--time", kOptional, "TIME", "How long, such as 30s, 10m or 8h"},
          {"--cases", kOptional, "N", "How many cases, over all jobs and shards"},
          {"--size", kOptional, "N", "The mean number of instructions (default 120)"},
          {"-j,--jobs", kOptional, "N", "How many workers (default: one a core)"},
          {"--seed", kOptional, "N", "With --engine random, a seed repeats the same cases"},
          {"--seeds", kAny, "PATH", "Shaders, cases or folders that half of the cases start from"},
          {"--engine", kOptional, "NAME", "random (the default), libfuzzer or afl"},
          {"--out", kOptional, "DIR", "Keep the campaign here, and resume it if there is one"},
          {"--known", kAny, "DIR", "More known bugs; 'none' drops the built-in ones"},
          {"--baseline", kOptional, "PROGRAM",
           "Another build of passdiff. Only what it does not share fails the run"},
          {"--fail-fast", kFlag, "", "Stop at the first new finding"},
          {"--shard", kOptional, "I/N", "Run the Ith of N parts, counting from 0 or from 1"},
      },
      Fuzz};
}

}  // namespace passdiff::cli
