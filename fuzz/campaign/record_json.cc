#include "fuzz/campaign/record_json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace passdiff::fuzz {
namespace {

using Json = nlohmann::ordered_json;

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + "\n";
}

template <typename Enum>
Enum ReadName(const Json& json) {
  const std::optional<Enum> value = ir::FromName<Enum>(json.get<std::string>());
  if (!value) throw std::runtime_error("unknown name " + json.dump());
  return *value;
}

// The library copies a value by recursion, and casts any number to the type that is asked for.
bool RequireSane(int depth, Json::parse_event_t /*event*/, const Json& value) {
  if (depth > 16) throw std::runtime_error("nested too deeply");
  if (value.is_number() && !value.is_number_unsigned() && (value <= -1 || value > UINT32_MAX)) {
    throw std::runtime_error(value.dump() + " is neither a count nor a time");
  }
  return true;
}

template <typename Read>
auto ReadDocument(std::string_view text, std::string_view file, Read read) {
  try {
    const Json json = Json::parse(text, RequireSane);
    if (const auto format = json.at("format").get<uint64_t>(); format > kCampaignFormat) {
      throw NewerFormatError(
          fmt::format("{}: campaign format version {} is newer than this passdiff's, which is {}",
                      file, format, kCampaignFormat));
    }
    return read(json);
  } catch (const NewerFormatError&) {
    throw;
  } catch (const std::exception& error) {
    throw ir::InputError(fmt::format("{}: damaged: {}", file, error.what()));
  }
}

void WriteCounts(const auto& counts, const auto& fields, Json& json) {
  for (const auto& field : fields) json[field.name] = counts.*field.member;
}

void ReadCounts(const Json& json, const auto& fields, auto& counts) {
  for (const auto& field : fields) json.at(field.name).get_to(counts.*field.member);
}

Json WriteTallies(const std::map<std::string, Tally>& tallies) {
  Json json = Json::object();
  for (const auto& [name, tally] : tallies) WriteCounts(tally, kTallyFields, json[name]);
  return json;
}

std::map<std::string, Tally> ReadTallies(const Json& json) {
  std::map<std::string, Tally> tallies;
  for (const auto& item : json.items()) ReadCounts(item.value(), kTallyFields, tallies[item.key()]);
  return tallies;
}

Json WriteRun(const RunRecord& run) {
  Json json;
  WriteCounts(run.tally, kTallyFields, json);
  WriteCounts(run.totals, kTotalsFields, json);
  json["cpu_seconds"] = run.cpu_seconds;
  json["triage_seconds"] = run.triage_seconds;
  json["interrupted"] = run.interrupted;
  json["engine"] = run.engine;
  json["seed"] = run.seed;
  json["compilers"] = run.compilers;
  json["passes"] = WriteTallies(run.passes);
  json["pipelines"] = WriteTallies(run.pipelines);
  json["never_fired"] = run.never_fired;
  json["errors"] = run.errors;
  json["reasons"] = Json::array();
  for (const Reason& reason : run.reasons) {
    json["reasons"].push_back({{"verdict", ir::NameOf(reason.verdict)},
                               {"reason", reason.text},
                               {"cases", reason.cases},
                               {"file", reason.file}});
  }
  return json;
}

RunRecord ReadRun(const Json& json) {
  RunRecord run;
  ReadCounts(json, kTallyFields, run.tally);
  ReadCounts(json, kTotalsFields, run.totals);
  json.at("id").get_to(run.id);
  json.at("cpu_seconds").get_to(run.cpu_seconds);
  json.at("triage_seconds").get_to(run.triage_seconds);
  json.at("interrupted").get_to(run.interrupted);
  run.resumed = json.value("resumed", false);
  json.at("engine").get_to(run.engine);
  json.at("seed").get_to(run.seed);
  json.at("compilers").get_to(run.compilers);
  run.passes = ReadTallies(json.at("passes"));
  run.pipelines = ReadTallies(json.at("pipelines"));
  json.at("never_fired").get_to(run.never_fired);
  json.at("errors").get_to(run.errors);
  for (const Json& reason : json.at("reasons")) {
    run.reasons.push_back({ReadName<Verdict>(reason.at("verdict")), reason.at("reason"),
                           reason.at("cases"), reason.at("file")});
  }
  for (const Json& at : json.at("timeline")) {
    run.timeline.push_back({at.at(0), at.at(1), at.at(2), at.at(3), at.at(4), at.at(5)});
  }
  return run;
}

Json WriteFinding(const FindingRecord& finding) {
  return {{"id", finding.id},
          {"pass", finding.pass},
          {"kind", ir::NameOf(finding.kind)},
          {"status", ir::NameOf(finding.status)},
          {"known_as", finding.known_as},
          {"instructions", finding.instructions},
          {"first_seen_seconds", finding.first_seen_seconds},
          {"hits", finding.hits},
          {"summary", finding.explanation.summary}};
}

FindingRecord ReadFinding(const Json& json) {
  FindingRecord finding{.id = json.at("id"),
                        .pass = json.at("pass"),
                        .kind = ReadName<FailureKind>(json.at("kind")),
                        .status = ReadName<FindingStatus>(json.at("status")),
                        .known_as = json.at("known_as"),
                        .fixed = json.at("fixed"),
                        .instructions = json.at("instructions"),
                        .first_seen_seconds = json.at("first_seen_seconds"),
                        .hits = json.at("hits"),
                        .explanation = {.summary = json.at("summary")},
                        .last_run = json.at("last_run")};
  for (const Json& section : json.at("sections")) {
    finding.explanation.sections.push_back({section.at("title"), section.at("text")});
  }
  return finding;
}

}  // namespace

std::string PrintRuns(const std::vector<RunRecord>& runs) {
  Json json = {{"format", kCampaignFormat}, {"runs", Json::array()}};
  for (const RunRecord& run : runs) {
    Json& stored = json["runs"].emplace_back(WriteRun(run));
    stored["id"] = run.id;
    if (run.resumed) stored["resumed"] = true;
    stored["timeline"] = Json::array();
    for (const Sample& at : run.timeline) {
      stored["timeline"].push_back(
          {at.cpu_seconds, at.cases, at.edges, at.findings, at.wall_seconds, at.memory_bytes});
    }
  }
  return Dump(json);
}

std::vector<RunRecord> ParseRuns(std::string_view text, std::string_view file) {
  return ReadDocument(text, file, [](const Json& json) {
    std::vector<RunRecord> runs;
    for (const Json& run : json.at("runs")) runs.push_back(ReadRun(run));
    return runs;
  });
}

std::string PrintFinding(const FindingRecord& finding) {
  Json json = WriteFinding(finding);
  json["format"] = kCampaignFormat;
  json["fixed"] = finding.fixed;
  json["last_run"] = finding.last_run;
  json["sections"] = Json::array();
  for (const Explanation::Section& section : finding.explanation.sections) {
    json["sections"].push_back({{"title", section.title}, {"text", section.text}});
  }
  return Dump(json);
}

FindingRecord ParseFinding(std::string_view text, std::string_view file) {
  return ReadDocument(text, file, ReadFinding);
}

std::string PrintSummary(const RunRecord& run, const std::vector<FindingRecord>& findings,
                         const std::string& folder) {
  Json json = WriteRun(run);
  json["mean_instructions"] = static_cast<double>(run.totals.instructions) /
                              static_cast<double>(std::max<uint64_t>(run.tally.cases, 1));
  json["edges"] = run.timeline.empty() ? 0 : run.timeline.back().edges;
  json["timeline"] = Json::array();
  Sample earlier;
  for (const Sample& at : run.timeline) {
    json["timeline"].push_back({{"wall_seconds", at.wall_seconds},
                                {"cpu_seconds", at.cpu_seconds},
                                {"cases", at.cases},
                                {"cases_per_cpu_second", RateBetween(earlier, at)},
                                {"memory_bytes", at.memory_bytes},
                                {"edges", at.edges},
                                {"findings", at.findings}});
    earlier = at;
  }
  json["out"] = folder;
  json["findings"] = Json::array();
  json["fixed"] = Json::array();
  for (const FindingRecord& finding : findings) {
    Json& row = json[finding.fixed ? "fixed" : "findings"].emplace_back(WriteFinding(finding));
    row["status"] = finding.status_name();
    row["file"] = CasePath(folder, finding);
  }
  return Dump(json);
}

std::string CasePath(const std::string& folder, const FindingRecord& finding) {
  return fmt::format("{}/findings/{}.sir", folder, finding.id);
}

}  // namespace passdiff::fuzz
