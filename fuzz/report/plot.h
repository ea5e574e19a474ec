#pragma once

#include <span>
#include <string>

#include "fuzz/campaign/record.h"

namespace passdiff::fuzz {

// SVG step plots of coverage, findings, speed and memory over CPU time.
std::string PlotTimeline(std::span<const Sample> timeline);

}  // namespace passdiff::fuzz
