#include "gpu/filter/mask.h"

#include <array>

#include "gpu/filter/response.h"

namespace ks::filter {
namespace {

constexpr double kNearlyZeroHz = 1e-3;

/// The attenuation in dB at G^octaves from the centre of an octave band, for class 1 and class 2.
struct Row {
  double octaves;
  std::array<double, 2> decibels;
};

// clang-format off
constexpr std::array<Row, 7> kLeastAttenuation{{
    {0, {-0.4, -0.6}}, {0.5, {-0.4, -0.6}}, {0.5, {1.2, 0.8}}, {1, {16.6, 15.6}}, {2, {40.5, 39.5}}, {3, {60, 54}},
    {4, {70, 60}}}};
constexpr std::array<Row, 5> kMostAttenuation{{
    {0, {0.4, 0.6}}, {0.125, {0.5, 0.7}}, {0.25, {0.7, 0.9}}, {0.375, {1.4, 1.7}}, {0.5, {5.3, 5.8}}}};
// clang-format on

/// The rows on both sides of the centre, drawn in or out to the band's width.
Curve spread(std::span<const Row> rows, const Band& band, int performanceClass) {
  const auto ratio = [](double octaves) { return std::pow(10, 0.3 * octaves); };
  const double scale = (band.centreHz / band.lowHz - 1) / (ratio(0.5) - 1);
  Curve curve;
  const int last = static_cast<int>(rows.size()) - 1;
  for (int index = -last; index <= last; ++index) {
    const Row& row = rows[std::abs(index)];
    const double factor = 1 + scale * (ratio(row.octaves) - 1);
    curve.hertz.push_back(index < 0 ? band.centreHz / factor : band.centreHz * factor);
    curve.decibels.push_back(-row.decibels[performanceClass - 1]);
  }
  return curve;
}

/// Lowers the margin to the least distance from `limit`, which the gain must stay under (+1) or over (-1).
void approach(const Curve& limit, int side, const Response& response, double topHz, Response::Point& margin) {
  constexpr int kCells = 32;
  for (std::size_t point = 0; point + 1 < limit.hertz.size(); ++point) {
    const double from = limit.hertz[point];
    const double to = limit.hertz[point + 1];
    if (from >= std::min(to, topHz)) continue;
    const double slope = (limit.decibels[point + 1] - limit.decibels[point]) / std::log(to / from);
    const std::vector<double> cells = logarithmicSteps(from, std::min(to, topHz), kCells + 1);
    for (int cell = 0; cell < kCells; ++cell) {
      const Response::Extremes gain = response.between(cells[cell], cells[cell + 1]);
      for (const Response::Point& found : {gain.lowest, gain.highest}) {
        const double room =
            side * (limit.decibels[point] + slope * std::log(found.hertz / from) - found.decibels);
        if (room < margin.decibels) margin = {found.hertz, room};
      }
    }
  }
}

}  // namespace

std::optional<Mask> maskOf(const Band& band, int sampleRate, int performanceClass) {
  if (band.lowHz <= 0 || band.centreHz <= band.lowHz) return std::nullopt;
  Mask mask{spread(kLeastAttenuation, band, performanceClass),
            spread(kMostAttenuation, band, performanceClass)};
  Curve& upper = mask.upper;
  upper.hertz.insert(upper.hertz.begin(), std::min(kNearlyZeroHz, upper.hertz.front()));
  upper.decibels.insert(upper.decibels.begin(), upper.decibels.back());
  upper.hertz.push_back(std::max(sampleRate / 2.0, upper.hertz.back()));
  upper.decibels.push_back(upper.decibels.front());
  return mask;
}

std::string Verdict::text() const {
  if (performanceClass == 0) return "outside the class 1 and 2 limits";
  return performanceClass == 1 ? "within the class 1 limits" : "within the class 2 limits only";
}

std::optional<Verdict> judge(const Band& band, const Response& response) {
  const double nyquist = response.sampleRate() / 2;
  const bool cut = band.highHz >= nyquist;
  // A band that is cut has no upper skirt, even if its nominal edge is a hair below the Nyquist frequency.
  const double topHz =
      cut ? std::min(nyquist, (1 - 1e-9) * band.centreHz * band.centreHz / band.lowHz) : nyquist;
  std::array<Response::Point, 2> margins{};
  for (const int performanceClass : {1, 2}) {
    const std::optional<Mask> mask = maskOf(band, static_cast<int>(response.sampleRate()), performanceClass);
    if (!mask) return std::nullopt;
    Response::Point& margin = margins[performanceClass - 1];
    margin.decibels = INFINITY;
    approach(mask->upper, 1, response, topHz, margin);
    approach(mask->lower, -1, response, topHz, margin);
  }

  Verdict verdict{.performanceClass = margins[0].decibels >= 0 ? 1 : (margins[1].decibels >= 0 ? 2 : 0),
                  .marginDb = margins[0].decibels,
                  .tightestHz = margins[0].hertz,
                  .class2MarginDb = margins[1].decibels};
  const double width = std::min(0.71, band.centreHz / band.lowHz - band.lowHz / band.centreHz);
  const auto search = [&](double lowHz, double highHz) {
    if (lowHz < highHz)
      verdict.stopBandDb = std::max(verdict.stopBandDb, response.between(lowHz, highHz).highest.decibels);
  };
  // The first side lobes are the highest and the narrowest, so they are searched one by one.
  constexpr int kLobes = 8;
  const double below = band.lowHz * (1 - width / 2);
  const double above = band.highHz * (1 + width / 2);
  for (int lobe = 0; lobe < kLobes; ++lobe) {
    search(std::max(0.0, below - (lobe + 1) * response.lobeHz()), below - lobe * response.lobeHz());
    search(above + lobe * response.lobeHz(), std::min(nyquist, above + (lobe + 1) * response.lobeHz()));
  }
  search(0, below);
  search(above, nyquist);
  return verdict;
}

}  // namespace ks::filter
