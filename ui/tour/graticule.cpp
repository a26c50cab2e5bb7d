#include "ui/tour/graticule.h"

#include <QtMath>
#include <algorithm>

#include "ui/tour/raster.h"

namespace ks::ui {
namespace {

struct Range {
  double low = qInf();
  double high = -qInf();

  void include(double value) { *this = {std::min(low, value), std::max(high, value)}; }
  Range padded(double limit) const {
    return {std::max(-limit, low - (high - low) / 8), std::min(limit, high + (high - low) / 8)};
  }
};

double roundStep(double atLeast) {
  if (atLeast > 10) return atLeast > 15 ? 30 : 15;
  const double decade = std::pow(10, std::floor(std::log10(atLeast)));
  return decade * (atLeast > 5 * decade ? 10 : (atLeast > 2 * decade ? 5 : 2));
}

/// The degrees in view: longitudes from the central meridian, and latitudes.
std::pair<Range, Range> rangesIn(const Projection& projection, const Viewport& view) {
  constexpr int kProbes = 16;
  Range east;
  Range north;
  for (int row = 0; row <= kProbes; ++row) {
    for (int column = 0; column <= kProbes; ++column) {
      const QPointF pixel = QPointF(view.size.width() * column, view.size.height() * row) / kProbes;
      if (const auto place = projection.placeAt(view.toMap(pixel))) {
        east.include(qRadiansToDegrees(wrapAngle(place->x - projection.centralMeridian())));
        north.include(qRadiansToDegrees(place->y));
      }
    }
  }
  return {east, north};
}

}  // namespace

Graticule::Graticule(const Projection& projection, const Viewport& view) {
  constexpr double kLeastPixelsApart = 60;
  constexpr int kPieces = 72;
  auto [east, north] = rangesIn(projection, view);
  if (east.low >= east.high) return;
  east = east.padded(180);
  north = north.padded(90);

  const auto trace = [&](tour::MapPoint from, tour::MapPoint to, const QString& name) {
    const QPointF outward = projection.orientation().apply(from.x == to.x ? QPointF(0, 1) : QPointF(-1, 0));
    const QPointF clearance(16 * outward.x(), 8 * outward.y());
    const auto pixelAt = [&](int piece) {
      const double share = 1.0 * piece / kPieces;
      return view.toScreen(projection.projectRelative({qDegreesToRadians(std::lerp(from.x, to.x, share)),
                                                       qDegreesToRadians(std::lerp(from.y, to.y, share))}));
    };
    bool named = name.isEmpty();
    for (int piece = 0; piece < kPieces; ++piece) {
      const auto line = clipLine({pixelAt(piece), pixelAt(piece + 1)}, QRectF({}, view.size));
      if (!line) continue;
      lines.push_back(*line);
      if (!std::exchange(named, true)) labels.push_back({name, line->p1() + clearance});
    }
  };

  const double step = roundStep(qRadiansToDegrees(kLeastPixelsApart / view.scale));
  for (auto index = std::llround(std::ceil(north.low / step)); index * step <= north.high; ++index) {
    const double latitude = index * step;
    trace({east.low, latitude}, {east.high, latitude},
          std::abs(latitude) < 90 ? formatDegrees(latitude, "NS", 9) : "");
  }
  // Meridians crowd together towards the poles.
  const int breadth = projection.orientation().quarterTurns % 2 == 0 ? view.size.width() : view.size.height();
  const double across =
      std::max(step, roundStep((east.high - east.low) * kLeastPixelsApart / breadth / 1.25));
  const bool crowded = east.high - east.low > 300;
  const double centre = qRadiansToDegrees(projection.centralMeridian());
  for (auto index = std::llround(std::ceil((centre + east.low) / across));
       index * across <= centre + east.high; ++index) {
    const double longitude = index * across;
    trace({longitude - centre, north.low}, {longitude - centre, north.high},
          crowded && index % 2 != 0 ? "" : formatDegrees(std::remainder(longitude, 360), "EW", 9));
  }
  if (!projection.isWorld()) return;
  for (const double rim : {-180, 180}) trace({rim, north.low}, {rim, north.high}, "");
}

}  // namespace ks::ui
