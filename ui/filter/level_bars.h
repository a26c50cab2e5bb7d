#pragma once

#include <QWidget>

#include "ui/filter/band_columns.h"
#include "ui/filter/levels.h"

namespace ks::ui {

/// A bar for each band's Leq with its peak above it, and the totals at the right.
class LevelBars : public QWidget {
  Q_OBJECT

 public:
  LevelBars();

  void setLevels(const BandNames& names, Levels levels);
  void setCalibration(const Calibration& calibration);
  void setChosen(int slot);
  void setSilenced(std::vector<bool> bands);  ///< those that the mix leaves out are drawn pale

  const Levels& levels() const { return levels_; }
  BandColumns columns() const { return {names_, width() - BandColumns::kTotalsWidth}; }

 Q_SIGNALS:
  void chosen(int slot);
  void pointed(const QString& readout);  ///< empty when the pointer leaves

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  int titleHeight() const { return height() >= 150 ? 14 : 0; }
  QRect plot() const {
    return rect().adjusted(BandColumns::kGutter, 8 + titleHeight(), 0, -18 - titleHeight());
  }
  double yOf(double dbfs) const;
  void fitScale();
  void paintGrid(QPainter& painter) const;
  void paintBar(QPainter& painter, const QRectF& box, const Level& level, const QColor& colour) const;
  void paintLabel(QPainter& painter, double x, const QString& label, const QColor& colour) const;
  void paintTotals(QPainter& painter) const;

  BandNames names_;
  Levels levels_;
  Calibration calibration_;
  std::vector<bool> silenced_;
  int chosen_ = 0;
  int topDb_ = 0;  ///< these two are calibrated
  int bottomDb_ = -80;
};

}  // namespace ks::ui
