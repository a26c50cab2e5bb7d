#pragma once

#include <QPolygonF>
#include <QRectF>

#include "gpu/lvq/model.h"

namespace ks::ui {

/// The points to which one prototype is the nearest, in the file's units.
struct Region {
  QPolygonF corners;  ///< convex; empty if it wins nowhere
  std::vector<int>
      neighbours;  ///< the prototype across the edge that starts at each corner; −1 at the bounds
};

/// One for each prototype of a model with one or two features, cut to `bounds`. With one, y plays no part.
std::vector<Region> decisionRegions(const lvq::Model& model, const QRectF& bounds);

}  // namespace ks::ui
