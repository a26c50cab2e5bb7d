#include "gpu/tour/hilbert.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/runtime/portable.h"

namespace ks::tour {
namespace {

constexpr int kBits = 30;

std::uint64_t hilbertKey(std::uint32_t x, std::uint32_t y) {
  std::uint64_t key = 0;
  for (int bit = kBits - 1; bit >= 0; --bit) {
    const std::uint32_t right = (x >> bit) & 1;
    const std::uint32_t upper = (y >> bit) & 1;
    key = key << 2 | ((3 * right) ^ upper);
    // The curve runs through the two lower quadrants mirrored about a diagonal. Masks spare the branches.
    const std::uint32_t lower = upper - 1;
    const std::uint32_t change = (lower & (x ^ y)) ^ (lower & (0 - right));
    x ^= change;
    y ^= change;
  }
  return key;
}

}  // namespace

//! @card "make start tours" cpu aside
//! Orders the cities along Hilbert curves at different angles, one for each task. A sort is all it takes to
//! get a tour that is far shorter than a random one.
std::vector<int> hilbertOrder(const Context& context, std::span<const MapPoint> points, double angle) {
  const auto turn = [cosine = std::cos(angle), sine = std::sin(angle)](MapPoint point) {
    return MapPoint{cosine * point.x - sine * point.y, sine * point.x + cosine * point.y};
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  MapPoint low{kInfinity, kInfinity};
  MapPoint high{-kInfinity, -kInfinity};
  for (const MapPoint point : points) {
    const auto [x, y] = turn(point);
    low = {std::min(low.x, x), std::min(low.y, y)};
    high = {std::max(high.x, x), std::max(high.y, y)};
  }
  const double extent = std::max({high.x - low.x, high.y - low.y, std::numeric_limits<double>::min()});
  const auto cell = [extent](double offset) {
    return static_cast<std::uint32_t>(std::clamp(offset / extent, 0.0, 1.0) * ((1U << kBits) - 1));
  };

  std::vector<std::pair<std::uint64_t, int>> keyed(points.size());
  constexpr std::int64_t kPointsPerTask = 16384;
  parallelFor(divideUp<std::int64_t>(std::ssize(points), kPointsPerTask), [&](std::int64_t task, int) {
    context.checkStop();
    for (auto index = task * kPointsPerTask;
         index < std::min(std::ssize(points), (task + 1) * kPointsPerTask); ++index) {
      const auto [x, y] = turn(points[index]);
      keyed[index] = {hilbertKey(cell(x - low.x), cell(y - low.y)), static_cast<int>(index)};
    }
  });
  std::sort(keyed.begin(), keyed.end(), [&context](const auto& a, const auto& b) {
    context.checkStop();  // sorting millions takes longer than a stop may
    return a < b;
  });

  std::vector<int> order(points.size());
  std::transform(keyed.begin(), keyed.end(), order.begin(), [](const auto& entry) { return entry.second; });
  // Beside a far outlier, many points share a cell of the grid. They get a curve of their own.
  for (auto first = keyed.begin(); first != keyed.end();) {
    const auto last =
        std::find_if(first, keyed.end(), [first](const auto& entry) { return entry.first != first->first; });
    const auto differs = [&](const auto& entry) {
      return points[entry.second].x != points[first->second].x ||
             points[entry.second].y != points[first->second].y;
    };
    if (last - first > 2 && last - first < std::ssize(keyed) && std::any_of(first, last, differs)) {
      std::vector<MapPoint> crowd(last - first);
      std::transform(first, last, crowd.begin(),
                     [points](const auto& entry) { return points[entry.second]; });
      std::ranges::transform(hilbertOrder(context, crowd, angle), order.begin() + (first - keyed.begin()),
                             [first](int index) { return first[index].second; });
    }
    first = last;
  }
  return order;
}

}  // namespace ks::tour
