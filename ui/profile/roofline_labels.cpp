#include "ui/profile/roofline_labels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace ks::ui {

QPointF nearestIn(const QRectF& box, const QPointF& point) {
  return {std::clamp(point.x(), box.left(), box.right()), std::clamp(point.y(), box.top(), box.bottom())};
}

bool crosses(const QLineF& line, const QRectF& box) {
  return std::ranges::any_of(
      std::array{QLineF(box.topLeft(), box.bottomRight()), QLineF(box.bottomLeft(), box.topRight())},
      [&line](const QLineF& diagonal) { return line.intersects(diagonal) == QLineF::BoundedIntersection; });
}

void LabelPlacer::addDisc(const QPointF& centre, double radius) {
  discs_.emplace_back(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
  block(discs_.back());
}

bool LabelPlacer::isFree(const QPolygonF& shape) const {
  const QRectF around = shape.boundingRect();
  const auto meets = [&](const QPolygonF& other) {
    return around.intersects(other.boundingRect()) && shape.intersects(other);
  };
  return bounds_.contains(around) && std::ranges::none_of(shapes_, meets) &&
         std::ranges::none_of(taken_,
                              [&](const QRectF& box) { return around.intersects(box) && meets(box); });
}

std::optional<QRectF> LabelPlacer::placeBeside(const QPointF& centre, double radius, const QSizeF& size) {
  // In pixels of distance. A label next to another disc could be taken for its own.
  constexpr double kCostOfLine = 25;
  constexpr double kCostOfRival = 35;
  constexpr std::array<QPointF, 8> kWays{
      {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};
  std::optional<QRectF> best;
  double least = std::numeric_limits<double>::infinity();
  for (const double distance : {3.0, 12.0, 22.0, 34.0, 48.0, 64.0}) {
    for (const QPointF& way : kWays) {
      if (distance >= least) break;
      const double reach = (radius + distance) / std::hypot(way.x(), way.y());
      QRectF box({}, size);
      box.moveCenter(centre +
                     QPointF(way.x() * (reach + size.width() / 2), way.y() * (reach + size.height() / 2)));
      const auto crossed =
          std::ranges::count_if(lines_, [&box](const QLineF& line) { return crosses(line, box); });
      const bool rivalled = std::ranges::any_of(discs_, [&](const QRectF& disc) {
        const double gap = QLineF(disc.center(), nearestIn(box, disc.center())).length() - disc.width() / 2;
        return !disc.contains(centre) && gap < 8;
      });
      const double cost =
          distance + kCostOfLine * static_cast<double>(crossed) + (rivalled ? kCostOfRival : 0);
      if (cost >= least || !isFree(box)) continue;
      best = box;
      least = cost;
    }
  }
  if (best) block(best->adjusted(-3, 0, 3, 0));
  return best;
}

void spreadApart(std::vector<double>& places, double pitch, double least, double most) {
  for (double& place : places) {
    place = std::max(place, least);
    least = place + pitch;
  }
  for (auto index = std::ssize(places) - 1; index >= 0; --index) {
    places[index] = std::min(places[index], most);
    most = places[index] - pitch;
  }
}

}  // namespace ks::ui
