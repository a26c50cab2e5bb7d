// Multidimensional scaling in two steps, neither of which needs a second n-by-n table. Classical scaling of a
// few far-flung landmarks gives a first map, which is exact if the distances came from a plane (de Silva and
// Tenenbaum 2004). Stress majorisation then fits each city to the landmarks and to its nearest neighbours.

#include "gpu/tour/scaling.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "gpu/runtime/error.h"
#include "gpu/runtime/random.h"

namespace ks::tour {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Row = std::vector<double>;

/// The matrix as distances: from about 0 to about 1, and infinite where it holds a filler for "no such leg".
class Distances {
 public:
  explicit Distances(const Matrix& matrix) : matrix_(matrix) {
    constexpr int kMostRows = 64;
    constexpr double kFillerJump = 20;
    Row sample;
    for (int from = 0; from < size(); from += 1 + size() / kMostRows) {
      for (int to = 0; to < size(); ++to) {
        if (to != from) sample.push_back(matrix(from, to));
      }
    }
    std::sort(sample.begin(), sample.end());
    zero_ = std::min(0.0, sample.front());

    // Fillers stand far above all else. Real legs are enough for a tour, so fewer than one a row are not all.
    auto last = sample.begin() + std::ssize(sample) / (size() - 1) - 1;
    while (last + 1 != sample.end() && (*last == zero_ || last[1] - zero_ < kFillerJump * (*last - zero_)))
      ++last;
    if (*last > zero_) unit_ = *last - zero_;
    hasFillers_ = last + 1 != sample.end();
    filler_ = kFillerJump * unit_;
  }

  int size() const { return matrix_.size(); }
  double unit() const { return unit_; }
  bool hasFillers() const { return hasFillers_; }

  double leg(int from, int to) const {
    const double length = std::max(0.0, matrix_(from, to) - zero_);
    return length < filler_ ? length / unit_ : kInfinity;
  }

  /// The mean of both directions, or the only one there is.
  double between(int a, int b) const {
    if (a == b) return 0;
    const double out = leg(a, b);
    const double back = matrix_.isSymmetric() ? out : leg(b, a);
    return std::isinf(out + back) ? std::min(out, back) : (out + back) / 2;
  }

  /// To every city. A missing leg is replaced by the shortest detour, or failing that by "far".
  Row from(int source, const std::stop_token& stop) const {
    Row row(size());
    for (int city = 0; city < size(); ++city) row[city] = between(source, city);
    if (hasFillers_) addDetours(row, stop);
    double farthest = 1;
    for (const double length : row) farthest = std::isinf(length) ? farthest : std::max(farthest, length);
    std::replace(row.begin(), row.end(), kInfinity, 2 * farthest);
    return row;
  }

 private:
  /// Dijkstra's algorithm, over the cities that have no direct leg.
  void addDetours(Row& row, const std::stop_token& stop) const {
    std::vector<int> open;
    std::vector<int> reached;
    for (int city = 0; city < size(); ++city) (std::isinf(row[city]) ? open : reached).push_back(city);
    while (!open.empty()) {
      throwIfStopped(stop);
      for (const int via : reached) {
        for (const int city : open) row[city] = std::min(row[city], row[via] + leg(via, city));
      }
      const auto next =
          std::min_element(open.begin(), open.end(), [&](int a, int b) { return row[a] < row[b]; });
      if (std::isinf(row[*next])) return;
      reached = {*next};
      open.erase(next);
    }
  }

  const Matrix& matrix_;
  double zero_ = 0;
  double unit_ = 1;
  double filler_ = 0;
  bool hasFillers_ = false;
};

struct Landmark {
  int city = 0;
  Row distances;
};

/// Each is the city farthest from those before it.
std::vector<Landmark> chooseLandmarks(const Distances& distances, const std::stop_token& stop) {
  const int size = distances.size();
  const int count = std::min(size, distances.hasFillers() && size > 1500 ? 12 : 48);
  std::vector<Landmark> landmarks;
  Row nearest(size, kInfinity);
  while (std::ssize(landmarks) < count) {
    throwIfStopped(stop);
    const auto city = static_cast<int>(std::max_element(nearest.begin(), nearest.end()) - nearest.begin());
    landmarks.push_back({city, distances.from(city, stop)});
    for (int other = 0; other < size; ++other)
      nearest[other] = std::min(nearest[other], landmarks.back().distances[other]);
    nearest[city] = -1;
  }
  return landmarks;
}

double dot(const Row& a, const Row& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Finds the highest eigenvalue of a symmetric matrix by power iteration, and takes it out of the matrix.
/// Returns its eigenvector over its square root, or zeros if it is too small to be a direction of the map.
Row takeAxis(std::vector<Row>& matrix, Random& random) {
  double shift = 0;  // lifts the negative eigenvalues of distances that no flat space has
  for (const Row& row : matrix) shift += dot(row, row);
  shift = std::sqrt(shift) / 2 + 1e-9;
  Row axis(matrix.size());
  Row next(matrix.size());
  for (double& entry : axis) entry = random.normal();
  double value = 0;
  for (int round = 0; round < 400; ++round) {
    for (int row = 0; row < std::ssize(axis); ++row)
      next[row] = dot(matrix[row], axis) + 2 * shift * axis[row];
    const double norm = std::sqrt(dot(next, next));
    for (int row = 0; row < std::ssize(axis); ++row) axis[row] = next[row] / norm;
    value = norm - 2 * shift;
  }
  for (int row = 0; row < std::ssize(axis); ++row) {
    for (int column = 0; column < std::ssize(axis); ++column)
      matrix[row][column] -= value * axis[row] * axis[column];
  }
  for (double& entry : axis) entry = value > 1e-6 ? entry / std::sqrt(value) : 0;
  return axis;
}

std::vector<City> classicalScaling(const std::vector<Landmark>& landmarks, Random& random) {
  const auto count = static_cast<int>(landmarks.size());
  const auto squared = [&](int mark, int city) { return std::pow(landmarks[mark].distances[city], 2); };
  std::vector products(count, Row(count));
  Row means(count);
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < count; ++b)
      products[a][b] = (squared(a, landmarks[b].city) + squared(b, landmarks[a].city)) / 2;
    means[a] = std::reduce(products[a].begin(), products[a].end()) / count;
  }
  const double mean = std::reduce(means.begin(), means.end()) / count;
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < count; ++b) products[a][b] = (means[a] + means[b] - mean - products[a][b]) / 2;
  }
  const Row across = takeAxis(products, random);
  const Row up = takeAxis(products, random);

  std::vector<City> cities(landmarks.front().distances.size());
  Row offsets(count);
  for (int city = 0; city < std::ssize(cities); ++city) {
    for (int mark = 0; mark < count; ++mark) offsets[mark] = (means[mark] - squared(mark, city)) / 2;
    // The jitter gives cities on one spot a direction to part in.
    cities[city] = {dot(across, offsets) + 1e-6 * random.normal(), dot(up, offsets) + 1e-6 * random.normal()};
  }
  return cities;
}

struct Spring {
  double length = 0;
  int to = 0;

  bool operator<(const Spring& other) const { return length < other.length; }
};

/// To the nearest few, and to every landmark. None is so short that one city hides another.
std::vector<Spring> springsOf(int city, const Distances& distances, const std::vector<Landmark>& landmarks) {
  constexpr std::size_t kNearest = 8;
  std::vector<Spring> springs;
  double reach = kInfinity;
  for (int step = 1; step < distances.size(); ++step) {
    const int other = city + step - (city + step < distances.size() ? 0 : distances.size());
    const Spring spring{distances.leg(city, other), other};
    if (spring.length >= reach) continue;
    springs.insert(std::upper_bound(springs.begin(), springs.end(), spring), spring);
    if (springs.size() > kNearest) springs.pop_back();
    if (springs.size() == kNearest) reach = springs.back().length;
  }
  for (Spring& spring : springs) spring.length = distances.between(city, spring.to);
  for (const Landmark& mark : landmarks) {
    if (mark.city != city) springs.push_back({mark.distances[city], mark.city});
  }
  for (Spring& spring : springs) {
    if (spring.length < 1e-6) spring.length = 0.1 / std::sqrt(distances.size());
  }
  return springs;
}

/// The mean of the places where each spring would be at rest. Short springs count for more.
City restingPlace(const City& city, std::span<const Spring> springs, std::span<const City> cities) {
  City sum;
  double weights = 0;
  for (const Spring& spring : springs) {
    const City& anchor = cities[spring.to];
    const double dx = city.x - anchor.x;
    const double dy = city.y - anchor.y;
    const double stretch = spring.length / (std::sqrt(dx * dx + dy * dy) + 1e-12);
    const double weight = 1 / (spring.length + 0.02);
    sum.x += weight * (anchor.x + stretch * dx);
    sum.y += weight * (anchor.y + stretch * dy);
    weights += weight;
  }
  return {sum.x / weights, sum.y / weights};
}

}  // namespace

std::vector<City> placeByScaling(const Matrix& matrix, const std::stop_token& stop) {
  if (matrix.size() < 2) return std::vector<City>(matrix.size());
  const Distances distances(matrix);
  const std::vector<Landmark> landmarks = chooseLandmarks(distances, stop);
  Random random;
  std::vector<City> cities = classicalScaling(landmarks, random);

  std::vector<std::vector<Spring>> springs(cities.size());
  for (int city = 0; city < matrix.size(); ++city) {
    throwIfStopped(stop);
    springs[city] = springsOf(city, distances, landmarks);
  }
  for (int round = 0; round < 60; ++round) {
    throwIfStopped(stop);
    for (int city = 0; city < matrix.size(); ++city)
      cities[city] = restingPlace(cities[city], springs[city], cities);
  }

  const double scale = std::min(distances.unit(), 1e-5 * kMaxCoordinate);
  for (City& city : cities) city = {city.x * scale, city.y * scale};
  return cities;
}

}  // namespace ks::tour
