#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fuzz/campaign/record.h"

namespace passdiff::fuzz {

// An SVG step plot of one count over CPU time. Empty if there are no samples.
std::string PlotOverTime(std::string_view title, std::span<const Sample> timeline,
                         uint64_t Sample::* count);

}  // namespace passdiff::fuzz
