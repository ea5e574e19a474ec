#include "fuzz/report/report.h"

#include "ir/case_file.h"

namespace passdiff::fuzz {

void WriteReports(const CampaignRecord& record, const std::string& folder) {
  ir::WriteFileAtomically(folder + "/junit.xml", PrintJUnit(record, folder), ir::Flush::kNo);
  ir::WriteFileAtomically(folder + "/report.md", PrintMarkdown(record, folder), ir::Flush::kNo);
  ir::WriteFileAtomically(folder + "/report.html", PrintHtml(record, folder), ir::Flush::kNo);
}

}  // namespace passdiff::fuzz
