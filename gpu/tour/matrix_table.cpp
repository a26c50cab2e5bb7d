#include "gpu/tour/matrix_table.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "gpu/tour/assignment.h"

namespace ks::tour {
namespace {

constexpr double kLongest = 1 << 24;
constexpr double kRoundingError = 1e-9;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Calls `visit(from, to)` for every leg.
template <class Visit>
void forEachLeg(const Context& context, int size, const Visit& visit) {
  for (int from = 0; from < size; ++from) {
    context.checkStop();
    for (int to = 0; to < size; ++to) {
      if (from != to) visit(from, to);
    }
  }
}

}  // namespace

MatrixTable::MatrixTable(Context& context, const Problem& problem)
    : entries_(context, "distance matrix", problem.cities.size() * problem.cities.size()) {
  const Matrix& matrix = *problem.matrix;
  const int size = matrix.size();
  std::fill_n(entries_.data(), entries_.size(), 0);
  if (size < 2) return;

  // A closed tour leaves and reaches each city once, so any amount may be taken off a row or a column. A
  // symmetric matrix must stay so, and a path skips a row and a column: these lose the same from every entry.
  const bool priced = !matrix.isSymmetric() && !problem.route.open;
  const std::vector<double> arriving = priced ? arrivalPrices(context, matrix) : std::vector<double>(size);
  std::vector<double> leaving(size, kInfinity);
  forEachLeg(context, size, [&](int from, int to) {
    leaving[from] = std::min(leaving[from], matrix(from, to) - arriving[to]);
  });
  if (!priced) leaving.assign(size, double{*std::min_element(leaving.begin(), leaving.end())});
  const auto reduced = [&](int from, int to) { return matrix(from, to) - arriving[to] - leaving[from]; };
  offset_ = std::accumulate(leaving.begin() + (problem.route.open ? 1 : 0), leaving.end(), 0.0) +
            std::accumulate(arriving.begin(), arriving.end(), 0.0);

  // Files mark a missing road with a huge number. It is clipped, so that it does not cost the real roads
  // their resolution: a typical city's shortest leg of any length stays at least 256 units.
  double longest = 0;
  std::vector<double> shortest(size, kInfinity);
  forEachLeg(context, size, [&](int from, int to) {
    const double leg = reduced(from, to);
    longest = std::max(longest, leg);
    if (leg > kRoundingError * std::abs(matrix(from, to))) shortest[from] = std::min(shortest[from], leg);
  });
  std::nth_element(shortest.begin(), shortest.begin() + size / 2, shortest.end());
  const double range = std::min(longest, kLongest / 256 * shortest[size / 2]);
  if (range > 0) scale_ = matrix.isWhole() ? std::min(1.0, kLongest / range) : kLongest / range;
  shortLeg_ = std::min(kLongest, shortest[size / 2] * scale_);

  forEachLeg(context, size, [&](int from, int to) {
    entries_[static_cast<std::size_t>(from) * size + to] =
        static_cast<int>(std::lround(std::min(kLongest, reduced(from, to) * scale_)));
  });
}

}  // namespace ks::tour
