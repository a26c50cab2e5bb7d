#include "ui/tour/polyline.h"

#include <algorithm>

namespace ks::ui {

bool Polyline::Stretch::misses(const Viewport& view) const {
  const double margin = 1 + 1e-6 * view.scale * (east - west + south - north);  // for rounding
  const QPointF low = view.toScreen(origin + QPointF(west, north));
  const QPointF high = view.toScreen(origin + QPointF(east, south));
  return std::min(high.x(), high.y()) < -margin || low.x() > view.size.width() + margin ||
         low.y() > view.size.height() + margin;
}

void Polyline::assign(std::span<const QPointF> points, std::span<const int> order) {
  constexpr int kAhead = 32;
  const int last = static_cast<int>(order.size()) - 1;
  stretches.clear();
  stretches.reserve(order.size() / kLegs + 1);
  for (int first = 0; first < last; first += kLegs) {
    Stretch stretch{.origin = points[order[first]]};
    for (int index = 0; index <= kLegs; ++index) {
      __builtin_prefetch(&points[order[std::min(first + index + kAhead, last)]]);
      const QPointF offset = points[order[std::min(first + index, last)]] - stretch.origin;
      const float x = stretch.x[index] = static_cast<float>(offset.x());
      const float y = stretch.y[index] = static_cast<float>(offset.y());
      stretch.west = std::min(stretch.west, x);
      stretch.east = std::max(stretch.east, x);
      stretch.north = std::min(stretch.north, y);
      stretch.south = std::max(stretch.south, y);
    }
    stretches.push_back(stretch);
  }
}

}  // namespace ks::ui
