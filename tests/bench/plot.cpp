// The page shows through, so every colour is a middle tone that can be read on white and on black.

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gpu/jobs/messages.h"
#include "tests/bench/bench.h"
#include "tests/bench/instances.h"
#include "tests/bench/results.h"

namespace ks::bench {
namespace {

constexpr int kFewestCities = 400;
constexpr int kColumns = 4;
constexpr double kPanelWidth = 196;
constexpr double kPanelHeight = 150;
constexpr double kPitchX = kPanelWidth + 18;
constexpr double kPitchY = kPanelHeight + 56;
constexpr double kLeft = 56;
constexpr double kWidth = kLeft + kColumns * kPitchX;
constexpr double kLegendLine = 20;

// The axes, in powers of ten. Below the lowest gap is a shelf for the optimum itself.
constexpr double kFirstTime = -3;
constexpr double kLastTime = 1.6;
constexpr double kShelf = -4.2;
constexpr double kLowestGap = -3.6;
constexpr double kHighestGap = 1.9;

constexpr std::array kColours{"#2f81f7", "#1f9e6e", "#d9730d", "#b464d6", "#e0526c", "#a08c1a"};
constexpr const char* kInk = "#7a828c";

double xOf(double seconds) {
  return kPanelWidth * (std::clamp(std::log10(seconds), kFirstTime, kLastTime) - kFirstTime) /
         (kLastTime - kFirstTime);
}

double yOf(double gap) {
  const double power = gap > 0 ? std::clamp(std::log10(gap), kLowestGap, kHighestGap) : kShelf;
  return kPanelHeight * (kHighestGap - power) / (kHighestGap - kShelf);
}

std::string label(double x, double y, std::string_view text, std::string_view attributes = "") {
  std::string escaped;
  for (const char letter : text)
    escaped += letter == '&' ? "&amp;" : (letter == '<' ? "&lt;" : std::string(1, letter));
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, escaped);
}

std::string stroke(const std::string& path, const char* colour, bool dashed) {
  return fmt::format("<path d='{}' fill='none' stroke='{}' stroke-width='2' stroke-linejoin='round'{}/>\n",
                     path, colour, dashed ? " stroke-dasharray='4 3'" : "");
}

std::string axes(bool withGaps) {
  std::string grid;
  std::string labels;
  for (const double seconds : {0.01, 0.1, 1.0, 10.0}) {
    grid += fmt::format("M{:.1f} 0V{}", xOf(seconds), kPanelHeight);
    labels += label(xOf(seconds), kPanelHeight + 17, fmt::format("{} s", seconds), "text-anchor='middle'");
  }
  for (const double gap : {0.0, 0.001, 0.01, 0.1, 1.0, 10.0}) {
    grid += fmt::format("M0 {:.1f}H{}", yOf(gap), kPanelWidth);
    if (withGaps) labels += label(-7, yOf(gap) + 4, fmt::format("{}%", gap), "text-anchor='end'");
  }
  return fmt::format("<path d='{}' fill='none' stroke='{}' stroke-opacity='0.28'/>\n{}", grid, kInk, labels);
}

/// The median over the seeds, from when most of them have a tour. A dot marks the result.
std::string curveOf(const Series& runs, const char* colour) {
  std::vector<double> times;
  for (const Run& run : runs) {
    for (const Progress& point : run.curve) times.push_back(point.seconds);
  }
  std::sort(times.begin(), times.end());
  std::string path;
  double lastY = 0;
  for (const double time : times) {
    std::vector<double> gaps;
    for (const Run& run : runs) {
      const auto point = std::find_if(run.curve.rbegin(), run.curve.rend(),
                                      [time](Progress at) { return at.seconds <= time; });
      gaps.push_back(point == run.curve.rend() ? INFINITY : point->gap);
    }
    const double gap = Spread::of(gaps).median;
    if (std::isinf(gap) || (!path.empty() && std::abs(yOf(gap) - lastY) < 0.5)) continue;
    lastY = yOf(gap);
    path += path.empty() ? fmt::format("M{:.1f} {:.1f}", xOf(time), lastY)
                         : fmt::format("H{:.1f}V{:.1f}", xOf(time), lastY);
  }
  return stroke(fmt::format("{}H{:.1f}", path, xOf(times.back())), colour, runs[0].method != "auto") +
         fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", xOf(times.back()), lastY, colour);
}

}  // namespace

std::string svgPlot(std::span<const Series> all) {
  const std::vector<std::string> solvers = solversOf(all);
  const auto colourOf = [&](const Run& run) {
    return kColours[(std::find(solvers.begin(), solvers.end(), run.solver) - solvers.begin()) %
                    kColours.size()];
  };

  std::string body =
      label(kLeft, 18, "Median gap to the optimum against time", "font-size='15' font-weight='bold'");
  std::vector<std::string> keys;
  for (const Series& runs : all) {
    const bool dashed = runs[0].method != "auto";
    const std::string key = dashed ? fmt::format("{}, {}", runs[0].solver, runs[0].method) : runs[0].solver;
    if (runs[0].cities < kFewestCities || std::count(keys.begin(), keys.end(), key) > 0) continue;
    const auto [row, column] = std::div(static_cast<int>(keys.size()), 2);
    const double x = kLeft + column * 2 * kPitchX;
    const double y = 42 + row * kLegendLine;
    body += stroke(fmt::format("M{} {}h25", x, y - 4), colourOf(runs[0]), dashed) + label(x + 32, y, key);
    keys.push_back(key);
  }

  const double top = 62 + std::ceil(static_cast<double>(keys.size()) / 2) * kLegendLine;
  int panels = 0;
  for (const Case& line : allCases()) {
    std::string curves;
    for (const Series& runs : all) {
      if (runs[0].instance == line.instance && runs[0].cities >= kFewestCities)
        curves.insert(0, curveOf(runs, colourOf(runs[0])));
    }
    if (curves.empty() || line.method != "auto") continue;
    const auto [row, column] = std::div(panels++, kColumns);
    const bool estimated = line.instance.starts_with("uniform:");
    const std::string title = fmt::format("{}{}", line.instance, estimated ? " (estimate)" : "");
    body += fmt::format("<g transform='translate({} {})'>\n{}{}{}</g>\n", kLeft + column * kPitchX,
                        top + row * kPitchY, label(0, -8, title, "font-weight='bold'"), axes(column == 0),
                        curves);
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='Inter, Helvetica, Arial, sans-serif' font-size='12' fill='{2}'>\n{3}</svg>\n",
      kWidth, top + std::ceil(1.0 * panels / kColumns) * kPitchY - 26, kInk, body);
}

}  // namespace ks::bench
