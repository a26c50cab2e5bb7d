#pragma once

#include <QScrollBar>

#include "ui/filter/time_view.h"

namespace ks::ui {

/// The waveform of the unfiltered recording.
class InputWave : public TimeView {
 public:
  explicit InputWave(Timeline& timeline);

 private:
  void paintContent(QPainter& painter) override;
  QString readout(QPoint point) const override;
};

/// A lane for each band, each scaled to its own peak in view. A click on a label enlarges that lane.
class BandWaves : public TimeView {
 public:
  explicit BandWaves(Timeline& timeline);

  QRectF lane(int band) const;

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void paintContent(QPainter& painter) override;
  QString readout(QPoint point) const override;

  int topMargin() const override { return 14; }

  double laneHeight() const;
  double enlargement() const;
  std::optional<int> bandAt(int y) const;

  QScrollBar* scroll_ = new QScrollBar(Qt::Vertical, this);
  std::optional<int> enlarged_;
};

}  // namespace ks::ui
