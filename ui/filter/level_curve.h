#pragma once

#include <QPen>

#include "ui/common/theme.h"
#include "ui/filter/levels.h"
#include "ui/filter/time_view.h"

namespace ks::ui {

/// The Fast or Slow level over time, with a line at each of its statistics.
class LevelCurve : public TimeView {
 public:
  struct Line {
    QColor Theme::*colour = nullptr;
    Qt::PenStyle style = Qt::DashLine;

    QPen pen() const { return {theme().*colour, 1, style}; }
  };

  struct Mark {
    double decibels = 0;
    Line line;
  };

  explicit LevelCurve(Timeline& timeline);

  /// The traces' snapshots must have a history. That of `detail` is drawn in place of its part of the whole.
  void setLevels(const Traces& traces, int speed, const Calibration& calibration, std::vector<Mark> marks);

 private:
  void paintContent(QPainter& painter) override;
  QString readout(QPoint point) const override;
  int topMargin() const override { return 8; }

  /// In dBFS, over the pixel at `x`; empty where nothing was measured.
  filter::Extent levelsAt(int x) const;
  double yOf(double dbfs) const;
  void paintScale(QPainter& painter, double lowest, double highest);

  int speed_ = filter::kFast;
  Calibration calibration_;
  std::vector<Mark> marks_;
  double topDb_ = 0;  ///< as it is written, like `bottomDb_`
  double bottomDb_ = -1;
};

}  // namespace ks::ui
