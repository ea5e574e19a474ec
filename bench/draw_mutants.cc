// Usage: draw_mutants MESA_TREE SEED COUNT FILE...
//
// Draws one-token edits of those files of Mesa, each possible edit as likely as any other, and
// prints them in the format of faults.tsv.

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <regex>
#include <string>
#include <vector>

#include "fuzz/random.h"
#include "ir/case_file.h"
#include "passes/registry.h"

namespace passdiff::fuzz {
namespace {

struct Mutant {
  std::string file;
  size_t line = 0;
  size_t column = 0;  // From 0.
  std::string token;
  std::string replacement;
};

// A binary operator has a space on each side in Mesa's style, which tells it from `*p` and `&x`.
std::optional<std::string> ReplacementFor(const std::string& token, bool is_spaced) {
  static const std::map<std::string, std::string> kOperators = {
      {"==", "!="}, {"!=", "=="}, {"<", "<="},  {"<=", "<"},  {">", ">="},  {">=", ">"},
      {"&&", "||"}, {"||", "&&"}, {"+", "-"},   {"-", "+"},   {"*", "+"},   {"/", "*"},
      {"%", "/"},   {"&", "|"},   {"|", "&"},   {"<<", ">>"}, {">>", "<<"}, {"+=", "-="},
      {"-=", "+="}, {"*=", "+="}, {"|=", "&="}, {"&=", "|="}};
  static const std::map<std::string, std::string> kOthers = {
      {"!", ""},        {"~", ""},        {"true", "false"},     {"false", "true"},
      {"MIN2", "MAX2"}, {"MAX2", "MIN2"}, {"continue", "break"}, {"src", "dst"},
      {"dst", "src"},   {"1", "0"}};
  if (is_spaced && kOperators.contains(token)) return kOperators.at(token);
  if (kOthers.contains(token)) return kOthers.at(token);
  if (token.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  return std::to_string(std::stoull(token) + 1);
}

// Assertions are passed over with the comments: an edit to one would be found for no merit.
void AddMutants(const std::string& file, const std::string& text, std::vector<Mutant>& mutants) {
  static const std::regex kToken(
      R"(/\*[^]*?\*/|//.*|#(\\\n|.)*|"(\\.|[^"])*"|assert\([^;]*;|[\w.]+|->|\+\+|--|&&|\|\||)"
      R"((<<|>>|[-+*/%&|<>=!~])=?)");
  for (std::sregex_iterator it(text.begin(), text.end(), kToken), end; it != end; ++it) {
    const auto at = static_cast<size_t>(it->position());
    const bool is_spaced = at > 0 && text[at - 1] == ' ' && isspace(text[at + it->length()]) != 0;
    const std::optional<std::string> replacement = ReplacementFor(it->str(), is_spaced);
    if (!replacement) continue;
    const size_t line = 1 + std::count(text.begin(), text.begin() + it->position(), '\n');
    mutants.push_back({file, line, at - (text.rfind('\n', at) + 1), it->str(), *replacement});
  }
}

std::string PassesIn(const std::string& file) {
  std::vector<std::string> names;
  for (const passes::Pass& pass : passes::FindCompiler("mesa")->passes()) {
    if (std::ranges::count(pass.files, file) == 0) continue;
    names.emplace_back(pass.name.substr(pass.name.find(':') + 1));
  }
  return absl::StrJoin(names, " ");
}

// The id names the place, so that it is the same whatever the seed.
void Print(const Mutant& mutant) {
  const size_t stem = mutant.file.rfind("nir_") + 4;
  fmt::print("{}:{}:{}\t{}\t{}\t{}s,^\\(.\\{{{}\\}}\\).\\{{{}\\}},\\1{},\n",
             mutant.file.substr(stem, mutant.file.rfind('.') - stem), mutant.line,
             mutant.column + 1, PassesIn(mutant.file), mutant.file, mutant.line, mutant.column,
             mutant.token.size(), std::regex_replace(mutant.replacement, std::regex("&"), "\\&"));
}

void Draw(const std::vector<std::string>& arguments) {
  std::vector<Mutant> mutants;
  for (const std::string& file : std::span(arguments).subspan(3)) {
    AddMutants(file, ir::ReadFile(arguments[0] + "/" + file), mutants);
  }
  Random random(std::stoull(arguments[1]));
  fmt::print("id\tpass\tfile\tsed\n");
  for (size_t count = std::stoull(arguments[2]); count > 0 && !mutants.empty(); --count) {
    std::swap(random.Pick(mutants), mutants.back());
    Print(mutants.back());
    mutants.pop_back();
  }
}

}  // namespace
}  // namespace passdiff::fuzz

int main(int argc, char** argv) {
  if (argc < 5) {
    fmt::print(stderr, "usage: draw_mutants MESA_TREE SEED COUNT FILE...\n");
    return 2;
  }
  passdiff::fuzz::Draw({argv + 1, argv + argc});
}
