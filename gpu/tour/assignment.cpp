#include "gpu/tour/assignment.h"

#include <algorithm>
#include <limits>

namespace ks::tour {

// Shortest augmenting paths: each city in turn is given a successor by Dijkstra's search over the priced
// legs.
std::vector<double> arrivalPrices(const Context& context, const Matrix& matrix) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr std::int64_t kMostLegsWeighed = 50'000'000;
  const int size = matrix.size();
  std::vector<double> prices(size, kInfinity);
  for (int from = 0; from < size; ++from) {
    for (int to = 0; to < size; ++to)
      prices[to] = std::min(prices[to], from == to ? kInfinity : matrix(from, to));
  }

  std::vector<int> successor(size, -1);
  std::vector<int> predecessor(size, -1);
  std::vector<double> distance;
  std::vector<int> reachedFrom(size);
  std::vector<char> settled;
  std::int64_t weighed = 0;
  for (int first = 0; first < size && weighed < kMostLegsWeighed; ++first) {
    context.checkStop();
    distance.assign(size, kInfinity);
    settled.assign(size, 0);
    int nearest = -1;
    for (int from = first; from >= 0; from = predecessor[nearest], weighed += size) {
      const double base = nearest < 0 ? 0 : distance[nearest] - (matrix(from, nearest) - prices[nearest]);
      nearest = -1;
      for (int to = 0; to < size; ++to) {
        if (settled[to] != 0) continue;
        const double through = from == to ? kInfinity : base + matrix(from, to) - prices[to];
        if (through < distance[to]) {
          distance[to] = through;
          reachedFrom[to] = from;
        }
        // Among equals, a city that is still free ends the search.
        if (nearest < 0 ||
            std::pair(distance[to], predecessor[to]) < std::pair(distance[nearest], predecessor[nearest]))
          nearest = to;
      }
      settled[nearest] = 1;
    }

    for (int to = 0; to < size; ++to) prices[to] += settled[to] != 0 ? distance[to] - distance[nearest] : 0;
    for (int to = nearest; to >= 0; std::swap(to, successor[reachedFrom[to]]))
      predecessor[to] = reachedFrom[to];
  }
  return prices;
}

}  // namespace ks::tour
