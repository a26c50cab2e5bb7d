#pragma once

#include <QLineF>
#include <optional>
#include <span>
#include <vector>

#include "gpu/tour/problem.h"
#include "ui/tour/orientation.h"

namespace ks::ui {

/// Flattens the globe, keeping areas true. Places are longitude and latitude in radians; on the map, y runs
/// downwards and the globe's radius is 1.
class Projection {
 public:
  /// Places within one region get Lambert's azimuthal projection about their middle, for which neither the
  /// date line nor a pole is special. Others get Equal Earth, cut where it parts the fewest of them.
  explicit Projection(std::span<const tour::MapPoint> places);

  /// All points on the map, given or returned, are as it lies then.
  void setOrientation(Orientation orientation) { orientation_ = orientation; }
  Orientation orientation() const { return orientation_; }

  bool isWorld() const { return world_; }
  double centralMeridian() const { return centre_.x; }

  QPointF project(tour::MapPoint place) const;

  /// The same, with the longitude counted from the central meridian, so that -π and π are the two rims.
  QPointF projectRelative(tour::MapPoint place) const;

  /// Nothing for a point off the globe.
  std::optional<tour::MapPoint> placeAt(QPointF point) const;

  /// Appends a short line. Where it crosses the map's cut, it leaves at one rim and comes in at the other.
  void addSegment(tour::MapPoint from, tour::MapPoint to, std::vector<QLineF>& lines) const;

  /// Appends the shortest way over the globe, in pieces of at most kArcPiece.
  void addArc(tour::MapPoint from, tour::MapPoint to, std::vector<QLineF>& lines) const;

  static constexpr double kArcPiece = 0.03;

 private:
  bool world_ = false;
  tour::MapPoint centre_;
  Orientation orientation_;
};

/// The same angle, between -π and π.
double wrapAngle(double radians);

}  // namespace ks::ui
