// What a command is: its options, declared as a table, and the function that runs it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace passdiff::cli {

enum class ExitStatus : uint8_t {
  kOk = 0,
  kFailure = 1,  // It outranks the rest.
  kUsage = 2,    // Bad usage or input. An ir::InputError that leaves a command comes to this.
  kHarness = 3,  // A fault of passdiff, or a named pass that never fired.
};

inline constexpr unsigned kMaxJobs = 1024;
// Of `--size`. A case may come out at several times the mean, and must stay within the IR's limit.
inline constexpr uint32_t kMaxSize = 1'000'000;

struct Option {
  enum class Count : uint8_t { kFlag, kOptional, kRequired, kAny, kOneOrMore };

  // `FILE` is positional, and `--seed` and `-o,--output` are not. Arguments knows an option by its
  // last name.
  std::string_view names;
  Count count = Count::kOptional;
  std::string_view value_name;  // Stands for the value in the help.
  std::string_view help;
};

// The values given for a command's options. Asking for one that it does not declare is a bug.
class Arguments {
 public:
  // Where the parser puts an option's values.
  std::vector<std::string>& Declare(std::string_view name) { return values_[name]; }

  const std::vector<std::string>& List(std::string_view name) const { return values_.at(name); }
  bool Has(std::string_view name) const { return !List(name).empty(); }
  // Empty if the option was left out.
  std::string Text(std::string_view name) const { return Has(name) ? List(name).front() : ""; }
  // Throws InputError unless the value is a whole number in the range.
  std::optional<uint64_t> Number(std::string_view name, uint64_t least = 0,
                                 uint64_t most = UINT64_MAX) const;
  // Every command takes `--json`. Standard output is then one JSON object and nothing else.
  bool json() const { return Has("--json"); }

 private:
  std::map<std::string_view, std::vector<std::string>> values_;
};

struct Command {
  std::string_view name;
  std::string_view summary;  // Empty for one that only passdiff itself calls, which help omits.
  std::vector<Option> options;
  ExitStatus (*run)(const Arguments& arguments) = nullptr;
};

// Throws InputError, which calls the value `what`, unless `text` is a whole number in the range.
uint64_t ParseNumber(std::string_view what, std::string_view text, uint64_t least, uint64_t most);

}  // namespace passdiff::cli
