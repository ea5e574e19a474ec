#include "fuzz/emit/support.h"

#include <vector>

namespace passdiff::fuzz::emit {
namespace {

constexpr std::string_view kOpen = "@if ";
constexpr std::string_view kText =
#include "fuzz/emit/support_text.inc"
    ;

}  // namespace

bool HasSupport(std::string_view name) {
  return kText.find(std::string(kOpen).append(name) + "\n") != std::string_view::npos;
}

std::string SupportText(const SupportNames& names) {
  std::string text;
  std::vector<bool> wanted = {true};
  for (std::string_view rest = kText; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    if (line.starts_with(kOpen)) {
      wanted.push_back(wanted.back() && names.contains(line.substr(kOpen.size())));
    } else if (line == "@end") {
      wanted.pop_back();
    } else if (wanted.back()) {
      text.append(line) += '\n';
    }
  }
  return text;
}

}  // namespace passdiff::fuzz::emit
