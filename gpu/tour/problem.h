#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ks::tour {

inline constexpr int kMaxCities = 5'000'000;
inline constexpr int kMaxMatrixCities = 5000;
inline constexpr double kMaxCoordinate = 1e11;  ///< keeps the length of any tour inside 64 bits
inline constexpr double kEarthRadiusKm = 6371.0088;
inline constexpr double kGeoRadiusKm = 6378.388;  ///< TSPLIB's Earth

/// How an edge is measured. The first two are exact; the others are TSPLIB's whole-number rules.
enum class Rule {
  Euclidean,
  GreatCircle,       ///< kilometres; x is longitude and y latitude, in degrees
  RoundedEuclidean,  ///< EUC_2D and EUC_3D
  CeiledEuclidean,   ///< CEIL_2D
  Manhattan,         ///< MAN_2D and MAN_3D
  Maximum,           ///< MAX_2D and MAX_3D
  Att,               ///< ATT
  Geo,               ///< GEO; x is longitude and y latitude, as degrees.minutes
  Explicit,          ///< read from `Problem::matrix`; the cities' coordinates serve only to draw them
};

struct City {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const City&) const = default;
};

struct MapPoint {
  double x = 0;
  double y = 0;
};

/// Two cities, by their positions in the file. It has a direction only in an asymmetric problem.
struct Edge {
  int from = 0;
  int to = 0;

  auto operator<=>(const Edge&) const = default;
};

/// The length of every leg, for Rule::Explicit. The diagonal is 0, whatever the file held there.
class Matrix {
 public:
  /// `weights` has `size` rows, one for each city that a leg starts from.
  Matrix(int size, std::vector<double> weights);

  int size() const { return size_; }
  bool isWhole() const { return whole_; }
  bool isSymmetric() const { return symmetric_; }
  double operator()(int from, int to) const { return weights_[static_cast<std::size_t>(from) * size_ + to]; }

 private:
  int size_;
  std::vector<double> weights_;
  bool whole_ = true;
  bool symmetric_ = true;
};

/// A closed tour, or an open path. A path's ends are free unless they are named; a tour is only listed from
/// its `start`, and has no `end`.
struct Route {
  bool open = false;
  std::optional<int> start;
  std::optional<int> end;

  bool operator==(const Route&) const = default;
};

/// What else a file says of its cities, which goes back into an exported table.
struct Attributes {
  static constexpr char kSeparator = '\x1F';

  std::vector<std::string> titles;
  std::vector<std::string> rows;  ///< one for each city, or none at all: its cells, joined by kSeparator
};

struct Problem {
  std::string name;
  Rule rule = Rule::Euclidean;
  std::vector<City> cities;
  std::vector<std::string> names;  ///< UTF-8; one for each city, or none at all
  std::shared_ptr<const Matrix> matrix;
  std::vector<Edge> fixedEdges;  ///< legs that every tour must have
  Route route;
  bool drawing = false;  ///< the cities stipple a picture, so only the tour is worth showing
  Attributes attributes;

  int size() const { return static_cast<int>(cities.size()); }
  bool isGeographic() const { return rule == Rule::GreatCircle || rule == Rule::Geo; }
  bool isSymmetric() const { return !matrix || matrix->isSymmetric(); }
  bool hasWholeLengths() const {
    return matrix ? matrix->isWhole() : rule != Rule::Euclidean && rule != Rule::GreatCircle;
  }

  /// The city's name, or its position in the file from 1 if it has none.
  std::string label(int city) const;

  double distance(int from, int to) const;

  /// The length of the tour, without the leg home if the route is open. Whole-number rules are summed in
  /// 64-bit integers.
  double length(std::span<const int> order) const;

  /// For geographic rules: longitude and latitude in radians.
  MapPoint radians(int city) const;

  /// Where to draw each city, with y upwards. Geographic problems are true to scale at their middle latitude.
  std::vector<MapPoint> layout() const;
};

/// A few words on a rule, such as "great-circle km".
const char* describe(Rule rule);

}  // namespace ks::tour
