#pragma once

#include "ui/filter/levels.h"
#include "ui/filter/time_view.h"

namespace ks::ui {

/// Each band's level over time as a colour, with the lowest band at the bottom.
class HeatMap : public TimeView {
 public:
  explicit HeatMap(Timeline& timeline);

  void setCalibration(const Calibration& calibration);

  /// The colour of a level that lies `share` of the way up the scale.
  static QColor colourAt(double share);

 private:
  void paintContent(QPainter& painter) override;
  QString readout(QPoint point) const override;
  int topMargin() const override { return 22; }

  /// In dBFS, for `count` columns of `width` frames from `first` on.
  std::vector<float> levelsOf(int band, double first, double width, int count) const;
  void paintScale(QPainter& painter, double topDb) const;
  void paintLabels(QPainter& painter) const;

  Calibration calibration_;
};

}  // namespace ks::ui
