#pragma once

#include <QWidget>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "gpu/tour/snapshot.h"
#include "ui/common/throttle.h"

namespace ks::ui {

class Card;
class CurvePlot;
class Track;

/// Length, temperature and acceptance rate against time. A long run is thinned, so that it takes bounded
/// memory. The temperature has a handle, which follows the run until the user takes hold of it.
class RunCurves : public QWidget {
  Q_OBJECT

 public:
  RunCurves();

  /// Shows only the main pictures, so as to need little height.
  void setCompact(bool compact);

  void clear();
  void append(std::span<const tour::CurvePoint> points);
  std::span<const tour::CurvePoint> points() const { return kept_; }
  void mark(std::optional<double> seconds);
  void redraw();

 Q_SIGNALS:
  void heatHeld(double heat);  ///< as a multiple of the distance between near cities
  void heatReleased();

 private:
  void connectHandle();

  Track* heat_;
  QTimer keyHold_;  ///< keys and the wheel hold the heat for a moment
  Throttle pace_;
  std::array<CurvePlot*, 3> plots_{};
  std::array<Card*, 3> cards_{};
  std::vector<tour::CurvePoint> kept_;  ///< every `stride_`-th point, and then the newest
  std::int64_t seen_ = 0;
  std::int64_t stride_ = 1;
};

}  // namespace ks::ui
