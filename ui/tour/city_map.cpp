#include "ui/tour/city_map.h"

#include <QtMath>
#include <algorithm>

#include "ui/common/format.h"

namespace ks::ui {
namespace {

double roundWithin(double value, double tolerance) {
  const double parts = std::pow(10, std::max(0.0, std::ceil(-std::log10(tolerance))));
  return std::round(value * parts) / parts;
}

/// TSPLIB's GEO writes 12°30′ as 12.30.
double degreesAndMinutes(double degrees, double tolerance) {
  const double minutes = roundWithin(60 * degrees, 60 * tolerance);
  const double whole = std::trunc(minutes / 60);
  return roundWithin(whole + (minutes - 60 * whole) / 100, 1e-10);
}

QRectF boundsOf(const std::vector<QPointF>& points, double loneSide) {
  QPointF low = points.front();
  QPointF high = low;
  for (const QPointF point : points) {
    low = {std::min(low.x(), point.x()), std::min(low.y(), point.y())};
    high = {std::max(high.x(), point.x()), std::max(high.y(), point.y())};
  }
  const QSizeF size(high.x() - low.x(), high.y() - low.y());
  const double side = std::max(size.width(), size.height());
  const double thinnest = side > 1e-30 ? side / 1000 : loneSide;
  QRectF bounds({}, size.expandedTo({thinnest, thinnest}));
  bounds.moveCenter((low + high) / 2);
  return bounds;
}

}  // namespace

CityMap::CityMap(std::shared_ptr<const tour::Problem> problem, const CityMap* before, Orientation orientation)
    : problem_(std::move(problem)), orientation_(orientation) {
  points_.reserve(problem_->cities.size());
  if (!problem_->isGeographic()) {
    for (const tour::City& city : problem_->cities) points_.push_back(orientation.apply({city.x, -city.y}));
    bounds_ = boundsOf(points_, 100);
    return;
  }
  std::vector<tour::MapPoint> places(problem_->cities.size());
  for (int city = 0; city < problem_->size(); ++city) places[city] = problem_->radians(city);
  projection_ = before != nullptr && before->projection_ ? *before->projection_ : Projection(places);
  projection_->setOrientation(orientation);
  for (const tour::MapPoint place : places) points_.push_back(projection_->project(place));
  bounds_ = boundsOf(points_, 0.1);

  const QPointF east = projection_->projectRelative({M_PI, 0});
  const QPointF corner = east + projection_->projectRelative({0, -M_PI_2});
  const double breadth = orientation.quarterTurns % 2 == 0 ? bounds_.width() : bounds_.height();
  if (projection_->isWorld() && breadth > 1.5 * east.manhattanLength())
    bounds_ = QRectF(-corner, corner).normalized();
}

std::optional<int> CityMap::nearest(QPointF point, double within) const {
  std::optional<int> found;
  double least = within * within;
  for (int city = 0; city < std::ssize(points_); ++city) {
    const QPointF apart = points_[city] - point;
    if (const double square = QPointF::dotProduct(apart, apart); square < least) {
      least = square;
      found = city;
    }
  }
  return found;
}

std::optional<tour::City> CityMap::cityAt(QPointF point, double tolerance) const {
  if (!projection_) {
    if (std::max(std::abs(point.x()), std::abs(point.y())) > tour::kMaxCoordinate) return std::nullopt;
    const QPointF upright = orientation_.undo(point);
    return tour::City{roundWithin(upright.x(), tolerance), roundWithin(-upright.y(), tolerance),
                      problem_->cities[nearest(point, qInf()).value_or(0)].z};
  }
  const auto place = projection_->placeAt(point);
  if (!place) return std::nullopt;
  const auto write = problem_->rule == tour::Rule::Geo ? degreesAndMinutes : roundWithin;
  return tour::City{write(qRadiansToDegrees(place->x), qRadiansToDegrees(tolerance)),
                    write(qRadiansToDegrees(place->y), qRadiansToDegrees(tolerance))};
}

QString cityName(const tour::Problem& problem, int city) {
  return problem.names.empty() ? QString() : text(problem.names[city]);
}

QString cityTitle(const tour::Problem& problem, int city) {
  const QString name = cityName(problem, city).simplified();
  return name.isEmpty() ? QString("City %1").arg(city + 1) : name;
}

QString CityMap::describe(int city) const {
  QString name = cityTitle(*problem_, city);
  if (problem_->matrix) return name;
  if (!projection_) {
    const tour::City& at = problem_->cities[city];
    return name + QString("\n%1, %2").arg(at.x, 0, 'g', 9).arg(at.y, 0, 'g', 9).replace('-', QChar(u'−'));
  }
  const tour::MapPoint place = problem_->radians(city);
  return name + '\n' + formatDegrees(qRadiansToDegrees(place.y), "NS", 5) + ", " +
         formatDegrees(qRadiansToDegrees(wrapAngle(place.x)), "EW", 5);
}

QString formatDegrees(double degrees, const char* sides, int digits) {
  const QString number = QString::number(std::abs(degrees) < 1e-9 ? 0 : std::abs(degrees), 'g', digits);
  if (number == "0" || number == "180") return number + "°";
  return number + "°" + sides[degrees < 0 ? 1 : 0];
}

}  // namespace ks::ui
