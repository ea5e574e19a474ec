#include "fuzz/campaign/folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "fuzz/campaign/record_json.h"
#include "ir/case_file.h"

namespace passdiff::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunsFile = "/campaign.json";

std::string HashName(std::string_view bytes) {
  return fmt::format("{:016x}", XXH64(bytes.data(), bytes.size(), 0));
}

bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::vector<fs::path> ListFiles(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.is_regular_file(error)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

template <typename Read>
void SkipIfDamaged(Read read) {
  try {
    read();
  } catch (const NewerFormatError&) {
    throw;
  } catch (const ir::InputError& error) {
    fmt::print(stderr, "passdiff: skipped: {}\n", error.what());
  }
}

void CreateFolder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw ir::InputError(fmt::format("cannot create {}: {}", path, error.message()));
}

// This kind of lock is not inherited, so it ends with this process, however that ends.
int Lock(const std::string& folder) {
  const int file = open((folder + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file >= 0 && lockf(file, F_TLOCK, 0) == 0) return file;
  const bool is_taken = file >= 0 && (errno == EACCES || errno == EAGAIN);
  const std::string cause = is_taken ? "another run is using it" : std::strerror(errno);
  close(file);
  throw ir::InputError(fmt::format("cannot lock {}: {}", folder, cause));
}

// A killed run leaves the files that it was writing as NAME.PID.tmp.
void RemoveUnfinishedFiles(const std::string& folder) {
  for (const char* part : {"/corpus", "/faults", "/findings"}) {
    for (const fs::path& file : ListFiles(folder + part)) {
      if (file.extension() == ".tmp") unlink(file.c_str());
    }
  }
}

void RefuseToOverwrite(const std::string& folder) {
  for (const char* name :
       {"findings", "faults", "engine-scratch", "report.html", "report.md", "junit.xml"}) {
    if (!Exists(folder + "/" + name) || Exists(folder + kRunsFile)) continue;
    throw ir::InputError(
        fmt::format("{} is not a campaign, and a campaign would overwrite its {}", folder, name));
  }
}

}  // namespace

CampaignRecord ReadCampaign(const std::string& folder) {
  const std::string runs_file = folder + kRunsFile;
  if (!Exists(runs_file)) {
    throw ir::InputError(fmt::format("{} is not a campaign: it has no campaign.json", folder));
  }
  CampaignRecord record;
  SkipIfDamaged([&] { record.runs = ParseRuns(ir::ReadFile(runs_file), runs_file); });
  for (const fs::path& file : ListFiles(folder + "/findings")) {
    if (file.extension() != ".json") continue;
    SkipIfDamaged([&] {
      FindingRecord finding = ParseFinding(ir::ReadFile(file), file.string());
      finding.id = file.stem();  // It becomes part of paths, so the contents have no say.
      finding.case_text = ir::ReadFile(CasePath(folder, finding));
      record.findings.push_back(std::move(finding));
    });
  }
  SortFindings(record.findings);
  return record;
}

std::vector<std::string> ListCorpus(const std::string& folder) {
  std::vector<std::pair<uintmax_t, std::string>> sized;
  std::error_code error;
  for (const fs::path& file : ListFiles(folder + "/corpus")) {
    sized.emplace_back(fs::file_size(file, error), file);
  }
  std::ranges::sort(sized);
  std::vector<std::string> files;
  files.reserve(sized.size());
  for (auto& [size, file] : sized) files.push_back(std::move(file));
  return files;
}

CampaignFolder::CampaignFolder(std::string path) : path_(std::move(path)) {
  while (path_.size() > 1 && path_.ends_with('/')) path_.pop_back();
  RefuseToOverwrite(path_);
  CreateFolder(path_);
  lock_ = Lock(path_);
  if (Exists(path_ + kRunsFile)) {
    earlier_ = ReadCampaign(path_);
    RemoveUnfinishedFiles(path_);
  } else {
    SaveRuns({});
  }
}

CampaignFolder::~CampaignFolder() { close(lock_); }

std::string CampaignFolder::MakeUnique(const std::string& run_id) {
  std::error_code error;
  std::string path = "passdiff-out/" + run_id;
  if (fs::create_directories(path, error)) return path;
  path = fs::temp_directory_path(error) / "passdiff-out-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) {
    throw ir::InputError("cannot create a folder for findings; name one with --out");
  }
  return path;
}

void CampaignFolder::SaveRuns(const std::vector<RunRecord>& runs) const {
  ir::WriteFileAtomically(path_ + kRunsFile, PrintRuns(runs));
}

void CampaignFolder::SaveFinding(const FindingRecord& finding) const {
  const std::string stem = "findings/" + finding.id;
  Write(stem + ".sir", finding.case_text);
  Write(stem + ".txt", Render(finding.explanation, CasePath(path_, finding)));
  // Readers go by this one, so it comes last.
  SaveStatus(finding);
}

void CampaignFolder::SaveStatus(const FindingRecord& finding) const {
  Write("findings/" + finding.id + ".json", PrintFinding(finding));
}

std::string CampaignFolder::SaveFault(std::string_view reason, std::string_view case_text) const {
  std::string name = "faults/" + HashName(reason) + ".sir";
  Write(name, case_text);
  return name;
}

std::optional<std::string> CampaignFolder::SaveCorpusEntry(std::string_view bytes) const {
  const std::string name = "corpus/" + HashName(bytes);
  std::string file = path_ + "/" + name;
  if (Exists(file)) return std::nullopt;
  Write(name, bytes, ir::Flush::kNo);
  return file;
}

void CampaignFolder::DropCorpusFile(const std::string& file) const {
  if (fs::path(file).filename() == HashName(ir::ReadFile(file))) unlink(file.c_str());
}

void CampaignFolder::CopyCases(const std::string& source) const {
  for (const std::string part : {"corpus", "faults"}) {
    for (const fs::path& file : ListFiles(source + "/" + part)) {
      const std::string name = part / file.filename();
      if (file.extension() == ".tmp" || Exists(path_ + "/" + name)) continue;
      Write(name, ir::ReadFile(file), ir::Flush::kNo);
    }
  }
}

void CampaignFolder::ClearScratch() const {
  std::error_code ignored;
  fs::remove_all(scratch_path(), ignored);
}

void CampaignFolder::Remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void CampaignFolder::Write(const std::string& name, std::string_view contents,
                           ir::Flush flush) const {
  const fs::path file = fs::path(path_) / name;
  CreateFolder(file.parent_path());
  ir::WriteFileAtomically(file, contents, flush);
}

}  // namespace passdiff::fuzz
