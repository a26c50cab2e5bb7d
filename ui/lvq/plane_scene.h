#pragma once

#include <QRectF>
#include <deque>

#include "gpu/lvq/snapshot.h"
#include "ui/lvq/regions.h"
#include "ui/lvq/vector_pictures.h"

namespace ks::ui {

/// Where things lie in the plane, with what is remembered from one snapshot to the next. In `bounds`, `top`
/// is the least y.
struct PlaneScene {
  /// Keeps the bounds and the trails if `next` continues the run.
  void follow(std::shared_ptr<const lvq::Snapshot> next);

  bool hasLanes()
      const;  ///< one feature: each class is strewn over a lane of its own, so that it can be seen
  bool isMistake(int sample) const;
  int labelOf(int sample) const;
  QString axisName(int axis) const;

  std::shared_ptr<const lvq::Snapshot> snapshot;  ///< null if there is no plane
  std::vector<QPointF> samples;
  std::deque<std::vector<QPointF>> prototypes;  ///< now, and at the moments before
  std::vector<Region> regions;                  ///< only if the plane is the data's own
  QRectF bounds;
  ValueRange pixels;  ///< of images
};

}  // namespace ks::ui
