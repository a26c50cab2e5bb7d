#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gpu/runtime/plural.h"
#include "gpu/warps/inputs.h"

namespace ks::warps {
namespace {

/// A piece is no larger than the exercise's own inputs.
int usualSize(std::string_view exercise, std::string_view size) {
  return std::ranges::find(builtInExercise(exercise)->exercise->sizes, size, &SizeRule::name)->usual;
}

double finiteOrZero(float value) {
  return std::isfinite(value) ? value : 0;
}

/// A power of two that keeps the values' squares well within a float's range. It is 1 for ordinary data.
double safeScale(std::initializer_list<std::span<const float>> arrays) {
  double peak = 0;
  for (const std::span<const float> values : arrays)
    for (const float value : values) peak = std::max(peak, std::abs(finiteOrZero(value)));
  return peak == 0 || (peak > 1e-9 && peak < 1e15) ? 1 : std::ldexp(1.0, -std::ilogb(peak));
}

/// `count` with commas, and its noun.
std::string counted(int count, std::string_view one, std::string_view several = {}) {
  const std::string number =
      count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", count / 1000, count % 1000);
  return number + " " + nounFor(count, one, several);
}

void requireSome(std::size_t count, std::string_view name, std::string_view things) {
  if (count == 0) throw Error(fmt::format("{} has no {} to take a piece of.", name, things));
}

}  // namespace

Piece audioPiece(std::string_view name, std::span<const float> samples) {
  requireSome(samples.size(), name, "samples");
  const int halo = usualSize("fir", "tapCount") - 1;
  const std::size_t count = std::min<std::size_t>(samples.size(), usualSize("fir", "n") + halo);

  // The loudest stretch, since any kernel is right about silence.
  std::span<const float> loudest;
  double most = -1;
  for (std::size_t first = 0; first < samples.size(); first += count) {
    const auto stretch = samples.subspan(std::min(first, samples.size() - count), count);
    double energy = 0;
    for (const float sample : stretch) energy += finiteOrZero(sample) * finiteOrZero(sample);
    if (energy <= most) continue;
    most = energy;
    loudest = stretch;
  }
  const double scale = safeScale({loudest});
  const int n = std::max(static_cast<int>(count) - halo, 1);
  return {"fir",
          fmt::format("{} of {}", counted(static_cast<int>(count), "sample"), name),
          {bufferOf("in", count, 0, [&](int i) { return scale * finiteOrZero(loudest[i]); })},
          {{"n", n}}};
}

Piece vectorsPiece(std::string_view name, std::span<const float> rows, int dimensions) {
  const std::size_t all = dimensions > 0 ? rows.size() / dimensions : 0;
  requireSome(all, name, "vectors");
  const auto n = static_cast<int>(std::min<std::size_t>(all, usualSize("nearest", "n")));
  const int prototypeCount = std::min(n, usualSize("nearest", "prototypeCount"));
  const int kept = std::min(dimensions, usualSize("nearest", "dimensions"));
  // Evenly through the file, which may be sorted by class.
  const auto at = [&](int row, int column) {
    return finiteOrZero(rows[row * all / n * dimensions + column]);
  };

  std::vector<double> spreads(dimensions);
  for (int column = 0; column < dimensions; ++column) {
    double mean = 0;
    for (int row = 0; row < n; ++row) mean += at(row, column) / n;
    for (int row = 0; row < n; ++row) spreads[column] += std::pow(at(row, column) - mean, 2);
  }
  std::vector<int> columns(dimensions);
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, std::greater(), [&](int column) { return spreads[column]; });
  columns.resize(kept);
  std::ranges::sort(columns);

  std::vector<float> values;
  for (int row = 0; row < n; ++row)
    for (const int column : columns) values.push_back(static_cast<float>(at(row, column)));
  const double scale = safeScale({values});
  const auto spaced = [&](std::string_view buffer, int count) {
    return bufferOf(buffer, static_cast<std::size_t>(count) * kept, kept,
                    [&](int i) { return scale * values[i / kept * n / count * kept + i % kept]; });
  };
  std::string origin = fmt::format("{} of {}", counted(n, "vector"), name);
  if (kept < dimensions) origin += fmt::format(", in the {} dimensions that vary most", kept);
  return {"nearest",
          origin,
          {spaced("samples", n), spaced("prototypes", prototypeCount)},
          {{"n", n}, {"prototypeCount", prototypeCount}, {"dimensions", kept}}};
}

Piece citiesPiece(std::string_view name, std::span<const float> x, std::span<const float> y) {
  const std::size_t all = std::min(x.size(), y.size());
  requireSome(all, name, "cities");
  const auto count = static_cast<int>(std::min<std::size_t>(all, usualSize("tour-lengths", "cityCount")));
  const double scale = safeScale({x, y});
  const auto spaced = [&](std::string_view buffer, std::span<const float> values) {
    return bufferOf(buffer, count, 0, [&](int i) { return scale * finiteOrZero(values[i * all / count]); });
  };
  return {"tour-lengths",
          fmt::format("{} of {}", counted(count, "city", "cities"), name),
          {spaced("x", x), spaced("y", y)},
          {{"cityCount", count}}};
}

}  // namespace ks::warps
