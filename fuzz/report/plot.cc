#include "fuzz/report/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

}  // namespace

std::string PlotOverTime(std::string_view title, std::span<const Sample> timeline,
                         uint64_t Sample::* count) {
  if (timeline.empty()) return {};
  const Axis time = AxisUpTo(timeline.back().cpu_seconds, 0.01);
  const Axis value = AxisUpTo(static_cast<double>(std::ranges::max(timeline, {}, count).*count), 1);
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
                     R"(<path class="line" d="M{} {})",
                     (kLeft + kRight) / 2, kBottom + 35, kLeft, kBottom);
  for (const Sample& sample : timeline) {
    svg +=
        fmt::format("H{:.1f}V{:.1f}", x(sample.cpu_seconds), y(static_cast<double>(sample.*count)));
  }
  return svg + "\"/></svg></figure>\n";
}

}  // namespace passdiff::fuzz
