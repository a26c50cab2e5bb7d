#pragma once

#include <span>
#include <string>
#include <vector>

namespace ks::tour {

inline constexpr int kMaxCities = 5'000'000;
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

struct Problem {
  std::string name;
  Rule rule = Rule::Euclidean;
  std::vector<City> cities;

  int size() const { return static_cast<int>(cities.size()); }
  bool isGeographic() const { return rule == Rule::GreatCircle || rule == Rule::Geo; }
  bool hasWholeLengths() const { return rule != Rule::Euclidean && rule != Rule::GreatCircle; }

  double distance(int from, int to) const;

  /// The length of the closed tour. Whole-number rules are summed in 64-bit integers.
  double length(std::span<const int> order) const;

  /// For geographic rules: longitude and latitude in radians.
  MapPoint radians(int city) const;

  /// Where to draw each city, with y upwards. Geographic problems are true to scale at their middle latitude.
  std::vector<MapPoint> layout() const;
};

/// A few words on a rule, such as "great-circle km".
const char* describe(Rule rule);

}  // namespace ks::tour
