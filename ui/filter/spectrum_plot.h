#pragma once

#include "ui/common/plot.h"
#include "ui/filter/levels.h"

namespace ks::ui {

/// The input's spectrum, and that of the mix over it.
class SpectrumPlot : public Plot {
 public:
  /// `point` is told what lies under the pointer, or nothing when that leaves.
  explicit SpectrumPlot(std::function<void(const QString&)> point);

  /// In dBFS, at the same frequencies. `after` is empty while all gains are at 0 dB.
  void setSpectra(filter::Curve before, filter::Curve after);
  void setCalibration(const Calibration& calibration);

  const filter::Curve& before() const { return before_; }
  const filter::Curve& after() const { return after_; }

 protected:
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void colourGraphs() override;
  void fill();

  std::function<void(const QString&)> point_;
  filter::Curve before_;
  filter::Curve after_;
  Calibration calibration_;
  QCPItemStraightLine* cursor_;
};

}  // namespace ks::ui
