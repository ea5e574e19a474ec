// `merge`: joins campaigns, such as the shards of one run.
#include "fuzz/campaign/merge.h"

#include "cli/commands.h"
#include "cli/report.h"
#include "fuzz/campaign/folder.h"

namespace passdiff::cli {
namespace {

ExitStatus MergeFolders(const Arguments& arguments) {
  const std::vector<std::string>& sources = arguments.List("DIR");
  // A source that is no campaign is refused before anything is written.
  std::vector<fuzz::CampaignRecord> records;
  records.reserve(sources.size());
  for (const std::string& source : sources) records.push_back(fuzz::ReadCampaign(source));

  const fuzz::CampaignFolder folder(arguments.Text("--out"));
  fuzz::CampaignRecord merged = folder.earlier();
  Merge(std::move(records), merged);
  for (const std::string& source : sources) folder.CopyCases(source);
  for (const fuzz::FindingRecord& finding : merged.findings) folder.SaveFinding(finding);
  folder.SaveRuns(merged.runs);
  Report(merged, folder.path(), arguments.json());
  return ExitStatus::kOk;
}

}  // namespace

Command MergeCommand() {
  using enum Option::Count;
  return {"merge",
          "Join campaigns, with each finding once",
          {
              {"DIR", kOneOrMore, "", "The folders of the campaigns"},
              {"--out", kRequired, "DIR", "A new folder, or a campaign to add them to"},
          },
          MergeFolders};
}

}  // namespace passdiff::cli
