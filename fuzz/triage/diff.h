// The difference between two texts, by lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace passdiff::fuzz {

// Without their ends.
std::vector<std::string_view> SplitLines(std::string_view text);

// Each line starts with `-`, `+` or a space. Long runs of equal lines are cut short.
std::string Diff(std::string_view before, std::string_view after);

}  // namespace passdiff::fuzz
