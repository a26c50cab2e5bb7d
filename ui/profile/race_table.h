#pragma once

#include "gpu/lab/race.h"
#include "ui/common/painted_view.h"

namespace ks::ui {

/// Where the rows of a race lie in a widget, so that its table and its playback line up.
struct RaceRows {
  static constexpr double kHeader = 20;
  static constexpr double kFooter = 20;

  RaceRows(const QWidget& widget, int count);
  QRectF row(int index) const { return {0, kHeader + index * pitch, width, pitch}; }

  double width;
  double pitch;
};

/// A row for each rung: a bar on a logarithmic scale, and its figures.
class RaceTable : public PaintedView {
  Q_OBJECT

 public:
  enum Column { kTime, kKernels, kSpeedUp, kDifference, kMoves, kColumns };

  RaceTable();

  void setRace(std::shared_ptr<const lab::Race> race);
  QString cell(int index, Column column) const;
  QPoint pointOf(int rung) const;

 Q_SIGNALS:
  void chosen(int rung);
  void opened(int rung);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  int columns() const { return race_->contest == lab::Contest::Tours ? kColumns : kMoves; }
  QRectF cellBox(const QRectF& row, int column) const;
  double xOf(double ms) const;
  int rungAt(const QPointF& point) const;
  void choose(int rung);
  void drawFrame(QPainter& painter, const RaceRows& rows) const;
  void drawShare(QPainter& painter, const QRectF& row, const lab::Rung& rung) const;
  void drawBar(QPainter& painter, const QRectF& row, int index) const;

  std::shared_ptr<const lab::Race> race_;
  int chosen_ = -1;
  double barsLeft_ = 0;
  double barsRight_ = 0;
  int leastPower_ = 0;
  int mostPower_ = 1;
};

}  // namespace ks::ui
