#include "fuzz/report/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

namespace passdiff::fuzz {
namespace {

// The area within the axes, in a picture of 480 by 230.
constexpr double kLeft = 52;
constexpr double kRight = 462;
constexpr double kTop = 12;
constexpr double kBottom = 190;

struct Axis {
  double step = 1;  // 1, 2 or 5 times a power of ten.
  unsigned steps = 1;

  double Fraction(double value) const { return value / (step * steps); }
};

Axis AxisUpTo(double most, double least_step) {
  const double rough = std::clamp(most / 5, least_step, 1e18);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  Axis axis;
  for (const double factor : {10, 5, 2, 1}) {
    if (factor * power >= rough) axis.step = factor * power;
  }
  axis.steps = static_cast<unsigned>(std::clamp(std::ceil(most / axis.step), 1.0, 6.0));
  return axis;
}

// It holds until the next one.
struct Step {
  double seconds = 0;
  double value = 0;
};

std::string Plot(std::string_view title, std::span<const Step> steps, double end_seconds) {
  if (steps.empty()) return {};
  const Axis time = AxisUpTo(end_seconds, 0.01);
  const Axis value = AxisUpTo(std::ranges::max(steps, {}, &Step::value).value, 1);
  const auto x = [&](double seconds) { return std::lerp(kLeft, kRight, time.Fraction(seconds)); };
  const auto y = [&](double number) { return std::lerp(kBottom, kTop, value.Fraction(number)); };

  std::string svg = fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 480 230" role="img" aria-label="{0}">)",
      title);
  for (unsigned i = 0; i <= value.steps; ++i) {
    svg += fmt::format(R"(<path class="grid" d="M{0} {2:.1f}H{1}"/>)"
                       R"(<text x="{0}" dx="-6" y="{2:.1f}" dy="4" text-anchor="end">{3:g}</text>)",
                       kLeft, kRight, y(i * value.step), i * value.step);
  }
  for (unsigned i = 0; i <= time.steps; ++i) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}</text>)",
                       x(i * time.step), kBottom + 17, i * time.step);
  }
  svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">CPU seconds</text>)"
                     R"(<path class="line" d="M{:.1f} {:.1f})",
                     (kLeft + kRight) / 2, kBottom + 35, x(steps[0].seconds), y(steps[0].value));
  for (const Step& step : steps)
    svg += fmt::format("H{:.1f}V{:.1f}", x(step.seconds), y(step.value));
  return svg + fmt::format("H{:.1f}\"/></svg></figure>\n", x(end_seconds));
}

}  // namespace

std::string PlotTimeline(std::span<const Sample> timeline) {
  if (timeline.empty()) return {};
  const double end = timeline.back().cpu_seconds;
  std::vector<Step> edges(1);
  std::vector<Step> findings(1);
  std::vector<Step> rates;
  std::vector<Step> megabytes;
  Sample earlier;
  for (const Sample& sample : timeline) {
    edges.push_back({sample.cpu_seconds, static_cast<double>(sample.edges)});
    findings.push_back({sample.cpu_seconds, static_cast<double>(sample.findings)});
    // A rate over a moment is noise.
    if (sample.cpu_seconds - earlier.cpu_seconds < end / 50) continue;
    rates.push_back({earlier.cpu_seconds, RateBetween(earlier, sample)});
    if (sample.memory_bytes > 0) {
      megabytes.push_back({earlier.cpu_seconds, static_cast<double>(sample.memory_bytes) / 1e6});
    }
    earlier = sample;
  }
  return Plot("Edges covered in the passes", edges, end) + Plot("Findings", findings, end) +
         Plot("Cases per CPU second", rates, end) +
         Plot("Memory of all processes, MB", megabytes, end);
}

}  // namespace passdiff::fuzz
